// `edits` on an update, in place of the whole new description or page.
import { setImmediate } from 'node:timers/promises';
import { type ApiPath, type Call, disarm, flag, list, listed, object, text } from '../../core/action/index.js';
import { refusal, replaced, type TextEdit } from './replace.js';

export const editsParam = {
  edits: list(
    object({ old_text: text().required(), new_text: text().keepingEmpty().required(), replace_all: flag() }),
    'Change only parts of the text',
  )
    .reading((edits) => (edits.length > 0 ? edits : undefined))
    .notSent(),
};

export async function editedText(call: Call, stored: string, edits: readonly TextEdit[]): Promise<string> {
  let content: Buffer = Buffer.from(stored);
  for (const [index, edit] of edits.entries()) {
    ({ content } = replaced(content, edit, `edits[${index}]`));
    await setImmediate();
    call.signal.throwIfAborted();
  }
  return content.toString();
}

export async function editedDescription(
  call: Call,
  path: ApiPath,
  edits: readonly TextEdit[],
  input: object,
): Promise<string> {
  const stored = await call.gitlab.get<{ description?: string | null }>(path);
  return editedMarkdown(call, stored.description ?? '', edits, input);
}

/** The whole result is checked for quick actions, since an edit can make one out of stored text. */
export async function editedMarkdown(
  call: Call,
  stored: string,
  edits: readonly TextEdit[],
  input: object,
): Promise<string> {
  if ('quick_actions' in input && input.quick_actions === true)
    throw refusal('edits cannot run quick actions. Leave quick_actions out, or send the whole description.');
  const { text: description, commands, indented } = disarm(await editedText(call, stored, edits), stored);
  if (commands.length > 0) call.note(`Kept as text, not run: ${listed(commands, 10)}.`);
  if (indented) call.note('Code blocks were indented by one space, so that no GitLab runs a command in them.');
  return description;
}
