import type { Action } from '../action/action.js';
import type { CallOutcome, CallRecord } from './record.js';
import type { CancelSignal } from '../common/cancellation.js';
import { ActionError, type ErrorKind, GitLabError } from '../common/errors.js';
import { namesInPath } from '../gitlab/path.js';
import type { HookChain } from './hook-chain.js';
import type { Invocation } from './hook.js';
import type { JsonObject } from '../common/json.js';
import type { Clock } from '../ports/clock.js';
import { withoutToken } from '../result/secrets.js';
import type { CallOrigin } from './request.js';
import { shorten } from '../common/text.js';

type Ending = Pick<CallRecord, 'outcome' | 'status' | 'result'>;

const OUTCOMES: Record<ErrorKind, CallOutcome> = {
  input: 'invalid',
  refused: 'refused',
  unreachable: 'gitlab_error',
  gitlab: 'gitlab_error',
  failed: 'failed',
};

const NAMES_A_TARGET =
  /(^|_)(i?id|branch)$|^(ref|sha|key|slug|file_name|(file|output|directory|full|namespace|project|group)_path|(branch|tag|package)_name|package_version)$/;
const MAX_NAME_LENGTH = 255;

/** Makes the record of each call and step, and hands it to the hooks. */
export class CallRecorder {
  constructor(
    private readonly hooks: HookChain,
    private readonly clock: Clock,
  ) {}

  succeeded(
    invocation: Invocation,
    origin: CallOrigin,
    startedAt: number,
    outcome: CallOutcome,
    result: JsonObject,
  ): void {
    this.ended(invocation, origin, startedAt, { outcome, result: idsOf(result) });
  }

  /** The invocation's input is unchecked if it was refused. */
  failed(invocation: Invocation, origin: CallOrigin, startedAt: number, error: unknown): void {
    this.ended(invocation, origin, startedAt, failureOf(error, origin.signal));
  }

  neverBegun(origin: CallOrigin, error: unknown): void {
    this.publish({ caller: origin.caller.id, target: {}, ...failureOf(error, origin.signal), durationMs: 0 }, origin);
  }

  private ended(
    { action, input, parent, batch }: Invocation,
    origin: CallOrigin,
    startedAt: number,
    ending: Ending,
  ): void {
    const { id: caller, token } = origin.caller;
    const target = targetOf(action, input, token);
    const durationMs = this.clock.now() - startedAt;
    const via = (parent ?? batch)?.id;
    this.publish({ caller, action: action.id, kind: action.kind, via, target, durationMs, ...ending }, origin);
  }

  private publish(record: CallRecord, origin: CallOrigin): void {
    if (!record.via) origin.onRecord?.(record);
    this.hooks.ended(record, origin.request);
  }
}

function failureOf(error: unknown, cancel: CancelSignal): Ending {
  if (cancel.aborted) return { outcome: 'cancelled' };
  if (error instanceof GitLabError) return { outcome: OUTCOMES[error.kind], status: error.fault.status };
  return { outcome: error instanceof ActionError ? OUTCOMES[error.kind] : 'failed' };
}

function idsOf({ id, iid }: JsonObject): CallRecord['result'] {
  if (typeof id !== 'number') return undefined;
  return typeof iid === 'number' ? { id, iid } : { id };
}

function targetOf(action: Action, values: JsonObject, token: string): CallRecord['target'] {
  const inRoute = action.rest ? namesInPath(action.rest.route) : [];
  const target: Record<string, string | number> = {};
  for (const name in values) {
    const value = values[name];
    if (!Object.hasOwn(action.params, name) || !(NAMES_A_TARGET.test(name) || inRoute.includes(name))) continue;
    if (action.params[name]?.spec.secret) continue;
    if (typeof value === 'number') target[name] = value;
    // A URL may hold a password.
    if (typeof value === 'string' && (!value.includes('://') || value.startsWith('file:///')))
      target[name] = shorten(withoutToken(value, token), MAX_NAME_LENGTH);
  }
  return target;
}
