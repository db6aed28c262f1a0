import { Inject, Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import type { Action } from '../../core/action/action.js';
import type { Call } from '../../core/action/call.js';
import { Catalog } from '../../core/action/catalog.js';
import { namesOf } from '../../core/action/names.js';
import type { CallHook, Invocation } from '../../core/call/hook.js';
import { ActionError } from '../../core/common/errors.js';
import type { JsonObject } from '../../core/common/json.js';
import { didYouMean } from '../../core/common/text.js';
import { Policy } from '../../core/policy/policy.js';
import { commandsPublished, effectsOfAll } from '../../core/policy/quick-actions.js';
import { ActionContext } from './action-context.js';
import { type ActionSelector, PROTECTED_ACTIONS } from './decorators.js';
import { Enhancers } from './enhancers.js';
import { HandlerPipeline } from './handler-pipeline.js';
import { classesIn, type DecoratedMethod } from './providers.js';

interface Protection {
  readonly handler: DecoratedMethod;
  readonly selectors: ActionSelector[];
}

/** Runs the application's guards before each of its actions, and before each action that `@ProtectActions` names. */
@Injectable()
export class ActionGuards implements CallHook {
  /** The methods behind the application's actions, by id. */
  readonly handlers = new Map<string, DecoratedMethod>();
  private readonly invocations = new WeakMap<Call, Invocation>();
  private found?: Protection[];

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly discovery: DiscoveryService,
    private readonly policy: Policy,
    private readonly enhancers: Enhancers,
    private readonly pipeline: HandlerPipeline,
  ) {}

  around(invocation: Invocation, proceed: () => Promise<JsonObject>): Promise<JsonObject> {
    if (this.handlers.size === 0 && this.protections.length === 0) return proceed();
    this.invocations.set(invocation.call, invocation);
    return this.authorize(invocation).then(proceed);
  }

  /** What the guards saw of this call, for the action's other enhancers. */
  invocationOf(call: Call): Invocation {
    return this.invocations.get(call)!;
  }

  /** Throws for a `@ProtectActions` that would leave its actions open: it has no guard, or a misspelt name. */
  async checkProtections(): Promise<void> {
    if (this.protections.length === 0) return;
    const names = new Set([
      '*',
      ...(await this.actionsOfAllMounts()).flatMap((action) => namesOf(action, this.config)),
    ]);
    for (const { handler, selectors } of this.protections) {
      if (!this.enhancers.hasGuards(handler))
        throw new Error(
          `@ProtectActions on ${handler.type.name} has no guard. Add @UseGuards to it, or a global guard.`,
        );
      const unknown = selectors.find((name): name is string => typeof name === 'string' && !names.has(name));
      if (unknown === undefined) continue;
      throw new Error(
        `@ProtectActions on ${handler.type.name}: nothing is called "${unknown}".${didYouMean(unknown, names)}`,
      );
    }
  }

  /** A protection is the application's, and may name a built-in action that a mount without GitLab lacks. */
  private async actionsOfAllMounts(): Promise<Action[]> {
    const actions: Action[] = [];
    for (const { token, instance } of this.discovery.getProviders())
      if (token === Catalog) actions.push(...(await (instance as Catalog).all()));
    return actions;
  }

  /** Read at first use, so that they also hold in a testing module that was never initialised. */
  private get protections(): Protection[] {
    return (this.found ??= [...classesIn(this.discovery)].flatMap((handler) => {
      const selectors = Reflect.getMetadata(PROTECTED_ACTIONS, handler.type) as ActionSelector[] | undefined;
      return selectors ? { handler, selectors } : [];
    }));
  }

  private async authorize(invocation: Invocation): Promise<void> {
    const { action, input } = invocation;
    if (action.readsAnything) await this.refuseBypass(invocation);
    // A built-in action may do another's work itself, as `release.create` makes a tag, so it must pass that one's
    // guards too. An application's action invokes others as steps, and each step meets its guards when it runs.
    const published = action.publishes && effectsOfAll(await commandsPublished(invocation), action);
    const used = this.handlers.has(action.id) ? [] : await this.policy.actionsUsedBy(action, input, published);
    for (const each of [invocation, ...used.map((other) => ({ ...invocation, action: other, parent: action }))]) {
      for (const handler of this.handlersGuarding(each.action))
        await this.pipeline.authorize(new ActionContext(handler, each));
    }
  }

  /**
   * A guard decides by its action's own parameters, which a read by path or by query does not have. So it keeps such a
   * read from its actions' data, unless it names that read too.
   */
  private async refuseBypass({ action, input }: Invocation): Promise<void> {
    const names: ActionSelector[] = namesOf(action, this.config);
    const unaware = this.protections.filter(({ selectors }) => !selectors.some((each) => names.includes(each)));
    const { actions } = await this.policy.overlapOf(action, input);
    const guarded = actions.find((other) => unaware.some((protection) => this.protects(protection, other)));
    if (guarded)
      throw new ActionError(
        'refused',
        `That might read what ${guarded.id} does, which this application guards. Use an action.`,
      );
  }

  private protects({ selectors }: Protection, action: Action): boolean {
    const names = ['*', ...namesOf(action, this.config)];
    return selectors.some((selector) => (typeof selector === 'string' ? names.includes(selector) : selector(action)));
  }

  private handlersGuarding(action: Action): DecoratedMethod[] {
    const protecting = this.protections
      .filter((protection) => this.protects(protection, action))
      .map(({ handler }) => handler);
    const own = this.handlers.get(action.id);
    return own ? [...protecting, own] : protecting;
  }
}
