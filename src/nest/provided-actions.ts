import { Inject, Injectable } from '@nestjs/common';
import { GUARDS_METADATA } from '@nestjs/common/constants.js';
import { ContextIdFactory, DiscoveryService, MetadataScanner, ModuleRef } from '@nestjs/core';
import { resultText } from '../core/result/result-text.js';
import { type Action, defineAction } from '../core/action/action.js';
import type { Call } from '../core/action/call.js';
import { Catalog } from '../core/action/catalog.js';
import { messageOf } from '../core/common/errors.js';
import { paramsOf } from '../core/action/input/class-input.js';
import type { JsonObject } from '../core/common/json.js';
import { Log } from '../core/ports/log.js';
import { defineWizard } from '../core/action/wizard.js';
import { showingRefusals } from './host-code.js';
import { MCP_ACTION, MCP_WIZARD, type McpActionOptions, type WizardDefinition } from './mcp-action.decorator.js';

type Wrapper = ReturnType<DiscoveryService['getProviders']>[number];
type Methods = Record<string, (...args: unknown[]) => unknown>;

/** Adds the application's `@McpAction` and `@McpWizard` methods to the catalog, once its services are ready. */
@Injectable()
export class ProvidedActions {
  constructor(
    @Inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @Inject(MetadataScanner) private readonly scanner: MetadataScanner,
    @Inject(Catalog) private readonly catalog: Catalog,
    @Inject(Log) private readonly log: Log,
  ) {}

  async addToCatalog(): Promise<void> {
    for (const wrapper of [...this.discovery.getProviders(), ...this.discovery.getControllers()]) {
      // For a request-scoped class, Nest keeps an empty object with the right prototype.
      const methods = wrapper.instance as Methods | null | undefined;
      if (typeof methods !== 'object' || methods === null || wrapper.isAlias) continue;
      const prototype = Object.getPrototypeOf(methods) as Methods;
      for (const name of this.scanner.getAllMethodNames(prototype)) {
        const options = Reflect.getMetadata(MCP_ACTION, prototype[name]!) as McpActionOptions | undefined;
        const isWizard = Reflect.hasMetadata(MCP_WIZARD, prototype[name]!);
        if (options || isWizard) refuseGuards(prototype, name);
        if (options) this.catalog.add(actionOf(withSafeLayout(options, this.log), wrapper, name));
        if (isWizard) this.catalog.add(await wizardOf(wrapper, name));
      }
    }
    for (const { id, uses = [] } of this.catalog.provided) {
      for (const used of uses) {
        if (!(await this.catalog.find(used)))
          throw new Error(`${id} names the action "${used}", which does not exist.`);
      }
    }
  }
}

/** Its author would believe the action to be protected. */
function refuseGuards(prototype: Methods, method: string): void {
  const { constructor } = prototype;
  if ([constructor, prototype[method]!].some((target) => Reflect.hasMetadata(GUARDS_METADATA, target))) {
    throw new Error(
      `${constructor.name}.${method} is an MCP action under @UseGuards, but those guards would not run. Move it out, and make the check in a hook or a global guard.`,
    );
  }
}

function isSingleton(wrapper: Wrapper): boolean {
  return wrapper.isDependencyTreeStatic() && !wrapper.isTransient;
}

function actionOf(options: McpActionOptions, wrapper: Wrapper, method: string): Action {
  const run = async (input: object, call: Call): Promise<object> => {
    const provider = isSingleton(wrapper) ? (wrapper.instance as Methods) : await instanceFor(wrapper, call.request);
    return asJson(await provider[method]!(input, call));
  };
  return defineAction({ ...options, run: (input, call) => showingRefusals(() => run(input, call)) });
}

/** `render` and `attach` run once the work is done. An error in its place would make a model do the work again. */
function withSafeLayout(options: McpActionOptions, log: Log): McpActionOptions {
  const orElse =
    <Part>(own: (data: JsonObject) => Part, general: (data: JsonObject) => Part) =>
    (data: JsonObject): Part => {
      try {
        return own(data);
      } catch (error) {
        log.write('error', 'an action failed to lay out its result', { action: options.id, error: messageOf(error) });
        return general(data);
      }
    };
  return {
    ...options,
    render: options.render && orElse(options.render.bind(options), resultText),
    attach: options.attach && orElse(options.attach.bind(options), () => []),
  };
}

/** In the request's own context, so that it shares instances with that request's guards. Without HTTP, in a new one. */
function instanceFor(wrapper: Wrapper, request: unknown): Promise<Methods> {
  const module = wrapper.host!.getProviderByKey<ModuleRef>(ModuleRef).instance;
  const context = request ? ContextIdFactory.getByRequest(request) : ContextIdFactory.create();
  module.registerRequestByContextId(request, context);
  return module.resolve<Methods>(wrapper.token, context);
}

/** As a controller's reply would be, so that an entity's `toJSON` decides what shows. */
function asJson(result: unknown): object {
  const json: unknown = JSON.parse(JSON.stringify(result ?? null));
  return typeof json === 'object' ? json! : { value: json };
}

async function wizardOf(wrapper: Wrapper, method: string): Promise<Action> {
  if (!isSingleton(wrapper)) {
    throw new Error(
      `@McpWizard on ${String(wrapper.name)}.${method} needs a singleton provider. Use request-scoped services in the action that the wizard ends in.`,
    );
  }
  const { input, ...wizard } = (await (wrapper.instance as Methods)[method]!()) as WizardDefinition;
  return defineWizard({ ...wizard, params: input && paramsOf(input) });
}
