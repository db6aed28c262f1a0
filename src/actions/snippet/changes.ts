// What an update of a snippet can change, and what that would lose or expose.
import {
  type ApiPath,
  type Call,
  choice,
  confirmAny,
  type InputOf,
  list,
  object,
  path,
  quote,
  storedAt,
  text,
  unlessMissing,
} from '../../core/action/index.js';
import type { Snippet } from '../entities/snippet.js';
import { lossOf } from '../overwrite/loss.js';
import { publishing } from '../params/exposure.js';
import { visibility } from '../params/namespace.js';
import { contentLossOf, limitFor } from '../repository/file-loss.js';
import { bodyUpTo } from '../repository/read-up-to.js';

export const snippetChanges = {
  title: text(),
  description: text().keepingEmpty(),
  visibility,
  content: text('The whole new text, of a snippet with one file'),
  file_name: text('Renames its one file').repliedAs(null),
  files: list(
    object({
      action: choice(['create', 'update', 'delete', 'move']).required(),
      file_path: text().required(),
      previous_path: text('For move'),
      content: text('The whole new text'),
    }),
    'Changes to its files; the others stay',
  ),
};

type SnippetChanges = InputOf<typeof snippetChanges>;

export async function confirmChanges(call: Call, snippet: ApiPath, changes: SnippetChanges): Promise<void> {
  const { description, content, files = [] } = changes;
  const stored = await storedAt<Snippet>(call, snippet);
  if (!stored) return;
  const isNarrower = changes.visibility === stored.visibility || stored.visibility === 'public';
  const dangers = [
    !isNarrower && publishing('the snippet', changes.visibility),
    description !== undefined && (await lossOf('the description', stored.description ?? '', description)),
    content !== undefined && (await lossIn(call, `${snippet}/raw`, 'the snippet', content)),
  ];
  for (const { action, file_path, previous_path = file_path, content } of files) {
    const file = `${snippet}${path`/files/HEAD/${previous_path}/raw`}`;
    if (action === 'delete') dangers.push(`delete the file ${quote(file_path)}`);
    else if (action !== 'create' && content) dangers.push(await lossIn(call, file, quote(previous_path), content));
  }
  await confirmAny(call, dangers);
}

async function lossIn(call: Call, file: string, name: string, text: string): Promise<string | undefined> {
  const content = Buffer.from(text);
  const reply = await unlessMissing(call.gitlab.open({ method: 'GET', reads: true, path: file as ApiPath }));
  return reply && contentLossOf(name, await bodyUpTo(reply, limitFor(content.length)), content);
}
