import { destructiveFlags } from '../action/action.js';
import { ActionError } from '../common/errors.js';
import type { Invocation } from '../call/hook.js';
import { asBoolean } from '../action/input/coerce.js';
import type { Dialogue } from '../ports/dialogue.js';

/** What a request says of confirmation. */
export interface Consent {
  /** The tool that was called, for messages. */
  readonly tool: string;
  /** The caller sent `confirm: true`. */
  readonly confirmed: boolean;
  /** How a question names this call. Without it, an unconfirmed call is refused and nobody is asked. */
  readonly confirmAs?: string;
}

/** Refuses a call that destroys data or runs quick actions, unless the caller has confirmed it or the user now does. */
export async function requireConfirmation(
  { action, input, call, parent }: Invocation,
  consent: Consent,
): Promise<void> {
  if (consent.confirmed || call.settings.yoloMode) return;
  // The user's yes to a destructive action covers its steps.
  if (parent?.kind === 'destructive') return;
  const destroys = action.kind === 'destructive' || destructiveFlags(action).some((name) => input[name] === true);
  if (!destroys && input.quick_actions !== true) return;

  if (consent.confirmAs === undefined || call.dialogue.obstacle !== undefined) {
    const danger = destroys ? 'is destructive' : 'would run quick actions';
    const advice = 'Re-send with confirm=true only after the user explicitly approves this operation.';
    throw new ActionError('refused', `${consent.tool}: action "${action.id}" ${danger}. ${advice}`);
  }
  const question = `Confirm ${consent.confirmAs}? This action may be irreversible.`;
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
