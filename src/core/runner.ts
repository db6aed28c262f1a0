import { type Action, destructiveFlags } from './action.js';
import { type CallRecord, failureOf, resultOf, targetOf } from './call-record.js';
import type { Catalog } from './catalog.js';
import { AllowedPlaces } from './confinement/allowed-places.js';
import { ConfinedGitLab } from './confinement/confined-gitlab.js';
import { confirmed } from './confirm.js';
import { ActionError, Suspension } from './errors.js';
import type { HookChain } from './hook-chain.js';
import type { Invocation } from './hook.js';
import { disarmInput } from './input/quick-actions.js';
import { readInput } from './input/read-input.js';
import type { JsonObject } from './json.js';
import type { Policy } from './policy.js';
import { previewOf } from './result/preview.js';
import { type Removal, removalNotes, withoutSecrets, withoutToken } from './result/secrets.js';
import { capSize, MAX_RESULT_BYTES } from './result/size-cap.js';
import { type CallOrigin, CLEAN_UP_MS, type Ports, RunningCall } from './running-call.js';
import type { Settings } from './settings.js';
import { shorten } from './text.js';

/** Who hears how a call ended, besides the hooks. */
interface Observed extends Pick<CallOrigin, 'caller' | 'signal' | 'request'> {
  readonly onRecord?: (record: CallRecord) => void;
}

export interface CallRequest extends CallOrigin, Observed {
  readonly action: Action;
  readonly params: JsonObject;
  /** The tool that was called, for messages. */
  readonly tool: string;
  /** The caller sent `confirm: true`. */
  readonly confirmed: boolean;
  /** How a question names this call. Without it, an unconfirmed call is refused and nobody is asked. */
  readonly confirmAs?: string;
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

const SHUTTING_DOWN = 'The server is shutting down. A write may have taken effect: check before trying again.';

/** The one way to run an action: policy, input, confirmation, progress and the shape of the result. */
export class Runner {
  private readonly running = new Set<RunningCall>();
  private readonly awaitingIdle: (() => void)[] = [];
  private windingDown = false;
  private graceIsOver = false;
  private allowed?: AllowedPlaces;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly ports: Ports,
    private readonly settings: Settings,
    private readonly hooks: HookChain,
  ) {}

  /** Throws an `ActionError`, a `Suspension`, or after a cancel the signal's reason. */
  async run(request: CallRequest): Promise<Outcome> {
    const { action } = request;
    const ports = this.confinedPorts(request.caller.id, (text) => call.note(text));
    const call: RunningCall = new RunningCall(request, ports, this.settings, async (id, params) =>
      this.perform(await this.catalog.get(id), params, call, request, action),
    );
    if (this.windingDown) call.windDown();
    if (this.graceIsOver) call.stop(new ActionError('failed', SHUTTING_DOWN));
    this.running.add(call);
    try {
      const { continue_at: continueAt, ...withoutCursor } = request.params;
      const repeatable = action.kind === 'read';
      const result = await this.perform(action, repeatable ? withoutCursor : request.params, call, request);
      const cursor = typeof continueAt === 'string' && continueAt ? continueAt : undefined;
      const { data, notes } = capSize(result, repeatable, cursor);
      const whole = cursor === undefined && (repeatable || !this.settings.safeMode);
      return {
        data,
        notes: [...call.notes, ...notes],
        nextSteps: [...call.nextSteps],
        whole,
        unfinished: call.unfinished,
      };
    } catch (error) {
      throw this.presentable(call.signal.aborted ? call.signal.reason : error, request);
    } finally {
      this.running.delete(call);
      call.end();
      if (this.running.size === 0) for (const resolve of this.awaitingIdle.splice(0)) resolve();
    }
  }

  /** For a request that failed before it could be run. */
  recordUnrun(origin: Observed, error: unknown): void {
    this.record({ caller: origin.caller.id, target: {}, ...failureOf(error, origin.signal), durationMs: 0 }, origin);
  }

  /** Has every wait answer now with what it has, gives other calls `graceMs` to finish, and then stops them. */
  async drain(graceMs: number): Promise<void> {
    this.windingDown = true;
    for (const call of this.running) call.windDown();
    await this.idle(graceMs);
    this.graceIsOver = true;
    for (const call of this.running) call.stop(new ActionError('failed', SHUTTING_DOWN));
    await this.idle(2 * CLEAN_UP_MS);
  }

  private confinedPorts(callerId: string, note: (text: string) => void): Ports {
    if (this.settings.allowedProjects.length === 0) return this.ports;
    this.allowed ??= new AllowedPlaces(this.settings.allowedProjects);
    return { ...this.ports, gitlab: new ConfinedGitLab(this.ports.gitlab, this.allowed.seenBy(callerId), note) };
  }

  private idle(limitMs: number): Promise<void> {
    if (this.running.size === 0) return Promise.resolve();
    return new Promise((resolve) => {
      const stopTimer = this.ports.clock.after(limitMs, resolve);
      this.awaitingIdle.push(stopTimer, resolve);
    });
  }

  private async perform(
    action: Action,
    params: JsonObject,
    call: RunningCall,
    request: CallRequest,
    parent?: Action,
  ): Promise<JsonObject> {
    const startedAt = this.ports.clock.now();
    let input = action.preset ? { ...params, ...action.preset } : params;
    const record = (ending: Pick<CallRecord, 'outcome' | 'status' | 'result'>): void => {
      const { id: caller, token } = call.caller;
      const [target, durationMs] = [targetOf(action, input, token), this.ports.clock.now() - startedAt];
      const facts = { caller, action: action.id, kind: action.kind, via: parent?.id, target, ...ending, durationMs };
      this.record(facts, request);
    };
    try {
      const objection = await this.policy.objection(action, call.caller);
      if (objection) throw new ActionError('refused', objection);
      input = readInput(input, action, call);
      if (action.usesWith) await this.policy.checkInput(action, input);
      const invocation: Invocation = { action, input, call, parent };
      const work = this.hooks.around(invocation, () => this.execute(invocation, request));
      const result = await (parent ? work : call.untilStopped(work));
      record({ outcome: this.isPreviewed(action) ? 'previewed' : 'ok', result: resultOf(result) });
      return result;
    } catch (error) {
      // A round that stops at a question has not ended the call.
      if (!(error instanceof Suspension)) record(failureOf(error, request.signal));
      throw error;
    }
  }

  private record(record: CallRecord, origin: Observed): void {
    if (!record.via) origin.onRecord?.(record);
    this.hooks.ended(record, origin.request);
  }

  private isPreviewed({ kind }: Action): boolean {
    return this.settings.safeMode && kind !== 'read';
  }

  private async execute(invocation: Invocation, request: CallRequest): Promise<JsonObject> {
    const { action, input, call } = invocation;
    if (this.isPreviewed(action)) return withoutSecrets(previewOf(action, input), call.caller.token, []);

    if (this.allowed && input.quick_actions === true) {
      const cause = 'Quick actions such as /move can reach other projects. Leave quick_actions out, and use an action.';
      throw new ActionError('refused', `${this.allowed.description} ${cause}`);
    }
    await this.confirm(invocation, request);
    if (action.params.quick_actions && input.quick_actions !== true) {
      const commands = [...new Set(await disarmInput(input, action.params))];
      if (commands.length > 0) {
        call.note(
          `Kept as text, not run: ${shorten(commands.join(', '), 200)}. To run quick actions, pass quick_actions: true.`,
        );
      }
    }
    call.signal.throwIfAborted();
    const result = (await action.run(input, call)) as JsonObject | undefined;
    const revealed = [...(action.reveals ?? []), ...(input.reveal === true ? ['value'] : [])];
    const data = Array.isArray(result) ? { items: result } : (result ?? { status: 'success' });
    const removed = new Set<Removal>();
    const cleaned = withoutSecrets(data, call.caller.token, revealed, removed);
    for (const note of removalNotes(removed, 'reveal' in action.params)) call.note(note);
    return cleaned;
  }

  private async confirm({ action, input, call, parent }: Invocation, request: CallRequest): Promise<void> {
    const runsCommands = input.quick_actions === true;
    const destroys = action.kind === 'destructive' || destructiveFlags(action).some((name) => input[name] === true);
    if ((!destroys && !runsCommands) || request.confirmed || this.settings.yoloMode) return;
    // The user's yes to a destructive action covers its steps.
    if (parent?.kind === 'destructive') return;

    if (request.confirmAs === undefined || call.dialogue.obstacle !== undefined) {
      const danger = destroys ? 'is destructive' : 'would run quick actions';
      const advice = 'Re-send with confirm=true only after the user explicitly approves this operation.';
      throw new ActionError('refused', `${request.tool}: action "${action.id}" ${danger}. ${advice}`);
    }
    if (
      !(await confirmed(call.dialogue, 'confirm', `Confirm ${request.confirmAs}? This action may be irreversible.`))
    ) {
      throw new ActionError('refused', `The user did not confirm ${action.id}. Nothing was changed.`);
    }
  }

  private presentable(error: unknown, { action, caller, signal }: CallRequest): unknown {
    if (signal.aborted || error instanceof Suspension) return error;
    if (error instanceof ActionError) {
      error.message = shorten(withoutToken(error.message, caller.token), MAX_RESULT_BYTES / 4);
      return error;
    }
    const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
    this.ports.log.write('error', 'an action failed unexpectedly', {
      action: action.id,
      error: withoutToken(detail, caller.token),
    });
    return new ActionError('failed', `${action.id} failed inside the server. The cause is in the server's log.`);
  }
}
