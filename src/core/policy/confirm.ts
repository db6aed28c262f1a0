import { hash } from 'node:crypto';
import type { Action } from '../action/action.js';
import { asBoolean } from '../action/input/coerce.js';
import type { Params } from '../action/input/param.js';
import type { Invocation } from '../call/hook.js';
import type { CallRequest } from '../call/request.js';
import { ActionError } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import { memoized } from '../common/memoized.js';
import type { Dialogue } from '../ports/dialogue.js';

/** Whether some call of the action needs confirmation. */
export function mayNeedConfirmation({ kind, confirms, publishes, params }: Action): boolean {
  return kind === 'destructive' || confirms === true || publishes !== undefined || dangerousIn(params).length > 0;
}

/** What the values of its parameters would do that needs confirmation. */
export function dangersIn(input: JsonObject, { params }: Action): string[] {
  return dangerousIn(params).flatMap(
    (name) => (input[name] !== undefined && params[name]?.spec.danger?.(input[name] as never)) || [],
  );
}

const dangerousIn = memoized((params: Params) => Object.keys(params).filter((name) => params[name]?.spec.danger));

/** Before an action runs: the confirmation that its kind, or the value of a parameter, calls for. */
export async function confirmDeclaredDangers(invocation: Invocation, request: CallRequest): Promise<void> {
  const { action, input } = invocation;
  const dangers = dangersIn(input, action);
  if (dangers.length > 0) await requireConfirmation(invocation, request, dangers.join(' and '));
  else if (action.kind === 'destructive') await requireConfirmation(invocation, request);
}

/** `Call.confirm`. Without a declaration, the action's own tool would not advertise `confirm`. */
export async function confirmForAction(
  invocation: Omit<Invocation, 'input'>,
  request: CallRequest,
  danger: string,
): Promise<void> {
  const { action } = invocation;
  if (!mayNeedConfirmation(action)) throw new Error(`${action.id} asks for confirmation, so it must declare confirms.`);
  await requireConfirmation(invocation, request, danger);
}

/** Refuses the call unless the caller has confirmed it or the user now does. `danger` follows "It would". */
export async function requireConfirmation(
  { call, parent }: Omit<Invocation, 'input'>,
  // The action that was called, not its step, is the one to send again.
  { action, tool = action.tool, confirmed: isConfirmed, confirmAs }: CallRequest,
  danger?: string,
): Promise<void> {
  if (isConfirmed || call.settings.yoloMode) return;
  // The user's yes to a destructive action covers its steps.
  if (parent?.kind === 'destructive') return;

  if (confirmAs === undefined || call.dialogue.obstacle !== undefined) {
    const advice = 'Re-send with confirm=true only after the user explicitly approves this operation.';
    const reason = danger ? `would ${danger}` : 'is destructive';
    throw new ActionError('refused', `${tool}: action "${action.id}" ${reason}. ${advice}`);
  }
  const question = `Confirm ${confirmAs}? ${danger ? `It would ${danger}.` : 'This action may be irreversible.'}`;
  // A yes holds for the danger that was named. If GitLab's state has changed it since, the user is asked again.
  const key = danger ? `confirm-${hash('sha256', danger).slice(0, 8)}` : 'confirm';
  if (!(await askYesOrNo(call.dialogue, key, question)))
    throw new ActionError('refused', `The user did not confirm ${action.id}. Nothing was changed.`);
}

/** Asks a yes-or-no question. Only an explicit yes counts, and it counts once. */
export async function askYesOrNo(dialogue: Dialogue, key: string, message: string): Promise<boolean> {
  // The message may be a long summary; its first line is the question.
  const description = message.split('\n', 1)[0] ?? message;
  const answer = await dialogue.ask(key, {
    message,
    fields: { confirmed: { type: 'boolean', description, required: true } },
  });
  if (answer.action !== 'accept' || asBoolean(answer.content?.confirmed) !== true) return false;
  await dialogue.conclude();
  return true;
}
