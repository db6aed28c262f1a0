import { destructiveFlags } from '../action/action.js';
import { ActionError } from '../common/errors.js';
import type { Invocation } from '../call/hook.js';
import { asBoolean } from '../action/input/coerce.js';
import type { CallRequest } from '../call/request.js';
import type { Dialogue } from '../ports/dialogue.js';

/** Refuses a call that destroys data or runs quick actions, unless the caller has confirmed it or the user now does. */
export async function requireConfirmation(
  { action, input, call, parent }: Invocation,
  { tool = action.tool, confirmed: isConfirmed, confirmAs }: CallRequest,
): Promise<void> {
  if (isConfirmed || call.settings.yoloMode) return;
  // The user's yes to a destructive action covers its steps.
  if (parent?.kind === 'destructive') return;
  const destroys = action.kind === 'destructive' || destructiveFlags(action).some((name) => input[name] === true);
  if (!destroys && input.quick_actions !== true) return;

  if (confirmAs === undefined || call.dialogue.obstacle !== undefined) {
    const danger = destroys ? 'is destructive' : 'would run quick actions';
    const advice = 'Re-send with confirm=true only after the user explicitly approves this operation.';
    throw new ActionError('refused', `${tool}: action "${action.id}" ${danger}. ${advice}`);
  }
  const question = `Confirm ${confirmAs}? This action may be irreversible.`;
  if (!(await confirmed(call.dialogue, 'confirm', question)))
    throw new ActionError('refused', `The user did not confirm ${action.id}. Nothing was changed.`);
}

/** Asks a yes-or-no question. Only an explicit yes counts, and it counts once. */
export async function confirmed(dialogue: Dialogue, key: string, message: string): Promise<boolean> {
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
