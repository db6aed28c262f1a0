import { fenced, isObject, type JsonObject } from '../../core/action/index.js';
import type { CommentsPage, ShownComment } from './comments.js';

const LISTS = ['links', 'merge_requests', 'attachments'];

/** People's text is fenced, so that it cannot pass for another's comment. */
export function renderIssueContext(data: JsonObject): string {
  const { description, comments, earlier_comments, next_cursor, ...rest } = data as JsonObject &
    Partial<CommentsPage> & { description?: string };
  const facts = Object.entries(rest).filter(([name, value]) => !LISTS.includes(name) && inline(value));
  const lists = LISTS.flatMap((name) => {
    const rows = rest[name] as string[] | undefined;
    return rows ? [`## ${name}${rows.length > 0 ? '' : ': none'}`, ...rows] : [];
  });
  const earlier = earlier_comments ? `, after ${earlier_comments} earlier ones (cursor ${next_cursor})` : '';
  return [
    ...facts.map(([name, value]) => `${name}: ${inline(value)}`),
    ...(description ? ['## description', fenced(description)] : []),
    ...lists,
    ...(comments ? [`## comments: ${comments.length}${earlier}`, ...comments.map(commentText)] : []),
  ].join('\n');
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return value.map(inline).join(', ');
  if (isObject(value)) return inline(Object.values(value));
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

function commentText({ id, author, day, internal, shortened, body }: ShownComment): string {
  const marks = [day, `id ${id}`, internal && 'internal', shortened && 'shortened'].filter(Boolean);
  return `${author} (${marks.join(', ')}):\n${fenced(body)}`;
}
