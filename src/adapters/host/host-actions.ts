import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import type { HostExtensions } from '../../config/module-options.js';
import { HOST_EXTENSIONS } from '../../config/tokens.js';
import { type Action, defineAction } from '../../core/action/action.js';
import type { Call } from '../../core/action/call.js';
import { Catalog } from '../../core/action/catalog.js';
import { defineWizard } from '../../core/action/wizard.js';
import { HookChain } from '../../core/call/hook-chain.js';
import { messageOf } from '../../core/common/errors.js';
import type { JsonObject } from '../../core/common/json.js';
import { Log } from '../../core/ports/log.js';
import { resultText } from '../../core/result/result-text.js';
import { ActionContext } from './action-context.js';
import { ActionGuards } from './action-guards.js';
import {
  MCP_ACTION,
  MCP_PROMPT,
  MCP_RESOURCE,
  MCP_WIZARD,
  type McpActionOptions,
  type McpPromptOptions,
  type McpResourceOptions,
  type WizardDefinition,
} from './decorators.js';
import { HandlerPipeline } from './handler-pipeline.js';
import { HostContent, type Invoke } from './host-content.js';
import { withActionErrors } from './http-exceptions.js';
import { paramsOf } from './input/dto-params.js';
import { argumentsOf, inputArgument } from './method-arguments.js';
import { classesIn, type DecoratedMethod, functionOf, instanceOf, isSingleton } from './providers.js';

type MethodHandler = Required<DecoratedMethod>;
type Methods = Record<string, (...args: unknown[]) => unknown>;

/** Gives the core the application's code: its hooks and guards, and its decorated methods. */
@Injectable()
export class HostActions implements OnApplicationBootstrap {
  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
    private readonly catalog: Catalog,
    private readonly guards: ActionGuards,
    private readonly pipeline: HandlerPipeline,
    private readonly content: HostContent,
    private readonly log: Log,
    chain: HookChain,
    @Inject(HOST_EXTENSIONS) { hooks = [] }: HostExtensions,
  ) {
    chain.append(guards, ...hooks.map(withActionErrors));
  }

  /** By now the application's services are ready, which a wizard's definition may need. */
  async onApplicationBootstrap(): Promise<void> {
    const actions: Action[] = [];
    for (const provider of classesIn(this.discovery)) {
      for (const method of this.scanner.getAllMethodNames(provider.type.prototype as object)) {
        const handler = { ...provider, method };
        const action = await this.actionOn(handler);
        if (!action) continue;
        this.catalog.add(action);
        this.guards.handlers.set(action.id, handler);
        actions.push(action);
      }
    }
    for (const { id, uses = [] } of actions) {
      for (const used of uses) {
        if (!(await this.catalog.find(used)))
          throw new Error(`${id} names the action "${used}", which does not exist.`);
      }
    }
    await this.guards.checkProtections();
  }

  private actionOn(handler: MethodHandler): Promise<Action> | undefined {
    const options = Reflect.getMetadata(MCP_ACTION, functionOf(handler)) as McpActionOptions | undefined;
    if (options) return this.actionOf(handler, withFallbackRendering(options, this.log));
    const resource = Reflect.getMetadata(MCP_RESOURCE, functionOf(handler)) as McpResourceOptions | undefined;
    if (resource) return this.content.addResource(resource, this.invokerOf(handler, resource.input));
    const prompt = Reflect.getMetadata(MCP_PROMPT, functionOf(handler)) as McpPromptOptions | undefined;
    if (prompt) return this.content.addPrompt(prompt, this.invokerOf(handler, prompt.input));
    return Reflect.hasMetadata(MCP_WIZARD, functionOf(handler)) ? this.wizardOf(handler) : undefined;
  }

  private async actionOf(handler: MethodHandler, { input, ...options }: McpActionOptions): Promise<Action> {
    const invoke = this.invokerOf(handler, input);
    const run = async (_input: object, call: Call): Promise<object> => asJson(await invoke(call));
    return defineAction({ ...options, params: input ? await paramsOf(input) : {}, run });
  }

  private invokerOf(handler: MethodHandler, input: McpActionOptions['input']): Invoke {
    const args = argumentsOf(handler, input);
    return (call) => {
      const context = new ActionContext(handler, this.guards.invocationOf(call));
      return this.pipeline.run(context, args, async (...values) =>
        (await instanceOf<Methods>(handler.wrapper, context.request))[handler.method]!(...values),
      );
    };
  }

  private async wizardOf(handler: MethodHandler): Promise<Action> {
    const { wrapper, type, method } = handler;
    if (!isSingleton(wrapper)) {
      throw new Error(
        `@McpWizard on ${type.name}.${method} needs a singleton provider. Use request-scoped services in the action that the wizard ends in.`,
      );
    }
    const { input, ...definition } = (await (wrapper.instance as Methods)[method]!()) as WizardDefinition;
    const wizard = defineWizard({ ...definition, params: input && (await paramsOf(input)) });
    const run = async (_input: object, call: Call): Promise<object> => {
      const context = new ActionContext(handler, this.guards.invocationOf(call));
      return asJson(
        await this.pipeline.run(context, [inputArgument(input)], (value) => wizard.run(value as JsonObject, call)),
      );
    };
    return { ...wizard, run };
  }
}

/** `render` and `attach` run once the work is done. An error in its place would make a model do the work again. */
function withFallbackRendering(options: McpActionOptions, log: Log): McpActionOptions {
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
    // Nothing later checks that the text is one.
    render: options.render && orElse((data) => String(options.render!(data) ?? ''), resultText),
    attach: options.attach && orElse(options.attach.bind(options), () => []),
  };
}

/** As a controller's reply would be, so that an entity's `toJSON` decides what shows. */
function asJson(result: unknown): object {
  const json: unknown = JSON.parse(JSON.stringify(result ?? null));
  return typeof json === 'object' ? json! : { value: json };
}
