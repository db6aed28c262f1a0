// What a caller gets to see of an action's result, or of its failure.
import type { Action } from '../action/action.js';
import { ActionError } from '../common/errors.js';
import type { Invocation } from '../call/hook.js';
import type { JsonObject } from '../common/json.js';
import type { Log } from '../ports/log.js';
import { shorten } from '../common/text.js';
import { masked } from './secret-mask.js';
import { type Removal, removalNotes, withoutSecrets, withoutToken } from './secrets.js';
import { MAX_RESULT_BYTES } from './size-cap.js';

/** Always an object, and without secrets. The call gets a note of what was removed. */
export function presentResult(result: object | undefined, { action, input, call }: Invocation): JsonObject {
  const data = Array.isArray(result)
    ? { items: result }
    : ((result as JsonObject | undefined) ?? { status: 'success' });
  // Each of its calls has been presented by that call's own rules, which may reveal a secret.
  if (action.delegates) return data;
  const revealed = input.reveal === true ? [...(action.reveals ?? []), 'value'] : action.reveals;
  const removed = new Set<Removal>();
  const rules = { revealed, declared: action.secrets, isCiOutput: action.showsCiOutput, namesRoles: !!action.rest };
  const cleaned = withoutSecrets(data, call.caller.token, rules, removed);
  if (removed.size > 0) for (const note of removalNotes(removed, 'reveal' in action.params)) call.note(note);
  return cleaned;
}

/** An `ActionError` keeps its message. Any other error is logged and masked. */
export function presentError(error: unknown, action: Action, token: string, log: Log): ActionError {
  if (error instanceof ActionError) {
    const message = withoutToken(error.message, token);
    error.message = shorten(action.showsCiOutput ? masked(message) : message, MAX_RESULT_BYTES / 4);
    return error;
  }
  logUnexpected(error, action, token, log);
  return new ActionError('failed', `${action.id} failed inside the server. The cause is in the server's log.`);
}

export function logUnexpected(error: unknown, action: Action, token: string, log: Log): void {
  const detail = error instanceof Error ? (error.stack ?? error.message) : String(error);
  log.write('error', 'an action failed unexpectedly', { action: action.id, error: withoutToken(detail, token) });
}
