import type { Action } from '../action/action.js';
import type { Call, StepOptions } from '../action/call.js';
import type { Catalog } from '../action/catalog.js';
import { explainCheckout } from '../action/input/checkout.js';
import { resolveNames, withChanges } from '../action/input/resolve.js';
import { Suspension } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { Settings } from '../common/settings.js';
import { gitlabFor } from '../gitlab/renewing-gitlab.js';
import { SharedPolls } from '../gitlab/shared-polls.js';
import { Availability } from '../policy/availability.js';
import { Confinement } from '../policy/confinement/confinement.js';
import { confirmForAction } from '../policy/confirm.js';
import type { Policy } from '../policy/policy.js';
import { overlapOf } from '../policy/raw-reads.js';
import type { Clock } from '../ports/clock.js';
import type { Files } from '../ports/files.js';
import type { GitLab } from '../ports/gitlab.js';
import type { Log } from '../ports/log.js';
import type { Store } from '../ports/store.js';
import { presentError } from '../result/present.js';
import { ActionCall, type RunnerServices } from './action-call.js';
import { ActiveCalls } from './active-calls.js';
import { admit, withoutCursor } from './admission.js';
import { BatchItems, takenParamsOf } from './batch-items.js';
import { type CallResult, callResult } from './call-result.js';
import { Executor } from './executor.js';
import type { HookChain } from './hook-chain.js';
import { Locks } from './locks.js';
import { CallRecorder } from './recorder.js';
import type { CallOrigin, CallRequest } from './request.js';
import { RunningCall } from './running-call.js';
import { Turn } from './turn.js';

export interface Ports {
  readonly gitlab: GitLab;
  readonly files: Files;
  readonly clock: Clock;
  readonly store: Store;
  readonly log: Log;
}

/** The one way to run an action: policy, input, confirmation, progress and the shape of the result. */
export class Runner {
  private readonly ports: Ports;
  private readonly active: ActiveCalls;
  private readonly locks: Locks;
  private readonly recorder: CallRecorder;
  private readonly availability: Availability;
  private readonly confinement?: Confinement;
  private readonly executor: Executor;
  private readonly batchItems: BatchItems;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    ports: Ports,
    private readonly settings: Settings,
    private readonly hooks: HookChain,
  ) {
    this.ports = { ...ports, gitlab: new SharedPolls(ports.gitlab) };
    this.active = new ActiveCalls(ports.clock);
    this.locks = new Locks(ports.store, ports.clock);
    this.recorder = new CallRecorder(hooks, ports.clock);
    this.availability = new Availability(ports.gitlab, ports.clock, settings.tier);
    if (settings.allowedProjects.length > 0) this.confinement = new Confinement(settings.allowedProjects);
    this.executor = new Executor(policy, settings, ports.store, this.availability, this.confinement);
    this.batchItems = new BatchItems(policy, settings, hooks, this.executor, (item) => this.run(item));
  }

  /** Throws an `ActionError`, a `Suspension`, or after a cancel the signal's reason. */
  async run(request: CallRequest): Promise<CallResult> {
    const running = new RunningCall(request, this.settings, this.ports.clock, this.ports.log);
    this.active.add(running);
    try {
      return await this.resultOf(running);
    } catch (error) {
      const cause: unknown = running.signal.aborted ? running.signal.reason : error;
      if (request.signal.aborted || cause instanceof Suspension) throw cause;
      explainCheckout(cause, running.notes);
      throw presentError(cause, request.action, request.caller.token, this.ports.log);
    } finally {
      this.active.end(running);
    }
  }

  /** For a request that failed before it could be run. */
  recordUnrun(origin: CallOrigin, error: unknown): void {
    this.recorder.neverBegun(origin, error);
  }

  /** Has every wait answer now with what it has, gives other calls `graceMs` to finish, and then stops them. */
  drain(graceMs: number): Promise<void> {
    return this.active.drain(graceMs);
  }

  /** Performs the requested action, and fits its result to the size cap. */
  private async resultOf(running: RunningCall): Promise<CallResult> {
    const { action, params } = running.request;
    const result = await this.perform(running, action, withoutCursor(action, params));
    const cursor = (typeof params.continue_at === 'string' && params.continue_at) || undefined;
    const shown = await callResult(running, result, cursor, this.ports.store);
    return this.executor.isPreviewed(action) ? { ...shown, whole: false } : shown;
  }

  /** The requested action or, with `parent`, a step of another: checked, run inside the hooks, and recorded. */
  private async perform(
    running: RunningCall,
    action: Action,
    params: JsonObject,
    parent?: Action,
    options: StepOptions = {},
  ): Promise<JsonObject> {
    const { request } = running;
    const startedAt = this.ports.clock.now();
    const call = this.callFor(running, action, parent, options);
    const invocation = { action, input: params, call, parent, batch: parent ? undefined : request.batch };
    try {
      const lookUps = await admit(invocation, request, this.policy, this.settings);
      const hasNames = this.executor.hasNames(invocation);
      let execute = (): Promise<JsonObject> => this.executor.execute(invocation, request, running.signal);
      const settleInput = async (): Promise<void> => {
        const { input } = invocation;
        for (const lookUp of lookUps) Object.assign(input, await lookUp(input, call));
        if (!hasNames) return;
        await resolveNames(input, action.params, { call, input }).then(
          (ids) => withChanges(input, ids),
          // Near matches tell what a project holds, so an application's guards come before the error.
          (error: Error) => (execute = () => Promise.reject(error)),
        );
      };
      const work = this.hooks.around(
        invocation,
        () => execute(),
        lookUps.length > 0 || hasNames ? settleInput : undefined,
      );
      const result = await (parent ? work : running.untilStopped(work));
      this.recorder.succeeded(
        invocation,
        request,
        startedAt,
        this.executor.isPreviewed(action) ? 'previewed' : 'ok',
        result,
      );
      return result;
    } catch (error) {
      // A round that stops at a question has not ended the call.
      if (!(error instanceof Suspension)) this.recorder.failed(invocation, request, startedAt, error);
      throw error;
    }
  }

  private callFor(running: RunningCall, action: Action, parent: Action | undefined, options: StepOptions): Call {
    const port = gitlabFor(running.request.caller, running.turn ?? this.ports.gitlab);
    const gitlab = this.confinement?.confine(port, running.request.caller.id, (text) => call.note(text)) ?? port;
    const services: RunnerServices = {
      attach: parent || running.request.batch ? undefined : (attachment) => void running.attachments.push(attachment),
      invoke: async (id, params, { progress = call.progress, source } = {}) =>
        this.perform(running, await this.catalog.getStep(id), params, action, { progress, source }),
      checkCall: async (name, paramsFor) => {
        const item = await this.catalog.get(name);
        return this.batchItems.check(running, call, item, paramsFor(takenParamsOf(item)));
      },
      confirm: (danger) => confirmForAction({ action, call, parent }, running.request, danger),
      gitlabHas: (requirement) => this.availability.has(requirement, call.caller),
      secretFieldsAt: async (path) => {
        const { actions, isExact } = overlapOf(path, await this.catalog.all());
        return isExact ? actions.flatMap(({ secrets = [] }) => secrets) : [];
      },
      takeTurn: async (wanted) => {
        call.signal.throwIfAborted();
        return (running.turn ??= new Turn(this.locks, this.ports.gitlab, this.ports.clock)).take(wanted, call);
      },
    };
    const ports = gitlab === this.ports.gitlab ? this.ports : { ...this.ports, gitlab };
    const call: Call = new ActionCall(running, ports, services, options);
    return call;
  }
}
