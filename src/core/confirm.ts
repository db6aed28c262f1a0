import { asBoolean } from './input/coerce.js';
import type { Dialogue } from './ports/dialogue.js';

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
