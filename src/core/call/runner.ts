import type { Action } from '../action/action.js';
import { CallRecorder, type RecordedOrigin } from './recorder.js';
import { CallsUnderWay } from './active-calls.js';
import type { Catalog } from '../action/catalog.js';
import { Confinement } from '../policy/confinement/confinement.js';
import { type Consent, requireConfirmation } from '../policy/confirm.js';
import { ActionError, Suspension } from '../common/errors.js';
import type { HookChain } from './hook-chain.js';
import type { Invocation } from './hook.js';
import { keepCommandsAsText } from '../policy/quick-actions.js';
import { readInput } from '../action/input/read-input.js';
import type { JsonObject } from '../common/json.js';
import type { Policy } from '../policy/policy.js';
import { presentError, presentResult } from '../result/present.js';
import { previewOf } from '../result/preview.js';
import { withoutSecrets } from '../result/secrets.js';
import { capSize } from '../result/size-cap.js';
import { type CallOrigin, type Ports, RunningCall } from './running-call.js';
import type { Settings } from '../common/settings.js';

export interface CallRequest extends CallOrigin, RecordedOrigin, Consent {
  readonly action: Action;
  readonly params: JsonObject;
}

export interface Outcome {
  readonly data: JsonObject;
  readonly notes: string[];
  readonly nextSteps: string[];
  /** False where `data` is a preview or a fragment, not what the action returned. */
  readonly whole: boolean;
  /** How things stand, if the same call would get further later. */
  readonly unfinished?: string;
}

/** The one way to run an action: policy, input, confirmation, progress and the shape of the result. */
export class Runner {
  private readonly underWay: CallsUnderWay;
  private readonly recorder: CallRecorder;
  private readonly confinement?: Confinement;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly ports: Ports,
    private readonly settings: Settings,
    private readonly hooks: HookChain,
  ) {
    this.underWay = new CallsUnderWay(ports.clock);
    this.recorder = new CallRecorder(hooks, ports.clock);
    if (settings.allowedProjects.length > 0) this.confinement = new Confinement(settings.allowedProjects);
  }

  /** Throws an `ActionError`, a `Suspension`, or after a cancel the signal's reason. */
  async run(request: CallRequest): Promise<Outcome> {
    const call = this.newCall(request);
    this.underWay.add(call);
    try {
      return await this.outcomeOf(request, call);
    } catch (error) {
      const cause: unknown = call.signal.aborted ? call.signal.reason : error;
      if (request.signal.aborted || cause instanceof Suspension) throw cause;
      throw presentError(cause, request.action, request.caller.token, this.ports.log);
    } finally {
      this.underWay.end(call);
    }
  }

  /** For a request that failed before it could be run. */
  recordUnrun(origin: RecordedOrigin, error: unknown): void {
    this.recorder.neverBegun(origin, error);
  }

  /** Has every wait answer now with what it has, gives other calls `graceMs` to finish, and then stops them. */
  drain(graceMs: number): Promise<void> {
    return this.underWay.drain(graceMs);
  }

  private newCall(request: CallRequest): RunningCall {
    const gitlab = this.confinement?.confine(this.ports.gitlab, request.caller.id, (text) => call.note(text));
    const ports = gitlab ? { ...this.ports, gitlab } : this.ports;
    const call: RunningCall = new RunningCall(request, ports, this.settings, async (id, params) =>
      this.perform(await this.catalog.get(id), params, call, request, request.action),
    );
    return call;
  }

  /** Performs the requested action, and fits its result to the size cap. */
  private async outcomeOf(request: CallRequest, call: RunningCall): Promise<Outcome> {
    const { action, params } = request;
    const { continue_at: continueAt, ...withoutCursor } = params;
    const repeatable = action.kind === 'read';
    const result = await this.perform(action, repeatable ? withoutCursor : params, call, request);
    const cursor = typeof continueAt === 'string' && continueAt ? continueAt : undefined;
    const { data, notes } = capSize(result, repeatable, cursor);
    return {
      data,
      notes: [...call.notes, ...notes],
      nextSteps: [...call.nextSteps],
      whole: cursor === undefined && !this.isPreviewed(action),
      unfinished: call.unfinished,
    };
  }

  /** The requested action or, with `parent`, one of its steps: checked, run inside the hooks, and recorded. */
  private async perform(
    action: Action,
    params: JsonObject,
    call: RunningCall,
    request: CallRequest,
    parent?: Action,
  ): Promise<JsonObject> {
    const input = action.preset ? { ...params, ...action.preset } : params;
    const attempt = { action, input, call, parent, startedAt: this.ports.clock.now() };
    try {
      const objection = await this.policy.objection(action, call.caller);
      if (objection) throw new ActionError('refused', objection);
      attempt.input = readInput(input, action, call);
      if (action.usesWith) await this.policy.checkInput(action, attempt.input);
      const invocation: Invocation = { action, input: attempt.input, call, parent };
      const work = this.hooks.around(invocation, () => this.execute(invocation, request));
      const result = await (parent ? work : call.untilStopped(work));
      this.recorder.succeeded(attempt, request, this.isPreviewed(action) ? 'previewed' : 'ok', result);
      return result;
    } catch (error) {
      // A round that stops at a question has not ended the call.
      if (!(error instanceof Suspension)) this.recorder.failed(attempt, request, error);
      throw error;
    }
  }

  /** What the hooks wrap. */
  private async execute(invocation: Invocation, consent: Consent): Promise<JsonObject> {
    const { action, input, call } = invocation;
    if (this.isPreviewed(action)) return withoutSecrets(previewOf(action, input), call.caller.token, []);

    this.confinement?.refuseQuickActions(input);
    await requireConfirmation(invocation, consent);
    await keepCommandsAsText(invocation);
    call.signal.throwIfAborted();
    return presentResult(await action.run(input, call), invocation);
  }

  private isPreviewed({ kind }: Action): boolean {
    return this.settings.safeMode && kind !== 'read';
  }
}
