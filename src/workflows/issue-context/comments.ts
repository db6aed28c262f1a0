import { ActionError, type Call, type InputOf, type inIssue, MAX_RESULT_BYTES, path } from '../../core/action/index.js';
import { PagedList } from '../../actions/diff/paged-list.js';
import type { Note } from '../../actions/entities/note.js';
import { uploadLinksIn } from '../../actions/project/upload-link.js';
import type { ResultBudget } from '../result-budget.js';
import type { Survey } from '../survey.js';
import { dayOf } from '../wording.js';

const MAX_NOTES = 2000;
const PER_PAGE = 100;
/** The least that a comment's id and day take of a result. */
const COMMENT_BYTES = 25;
/** The most of the comments' room that one may take, so that a pasted log does not crowd out the rest. */
const LONGEST_SHARE = 0.5;

export type IssueNote = Note & { internal?: boolean };

export interface ShownComment {
  readonly id: number;
  readonly author?: string;
  readonly day?: string;
  readonly internal?: boolean;
  /** Only the start of its body is here. */
  readonly shortened?: boolean;
  readonly body: string;
}

export interface CommentsPage {
  readonly comments: ShownComment[];
  readonly earlier_comments?: number;
  readonly next_cursor?: string;
}

/** Newest first, system notes included. */
export interface Notes {
  readonly rows: IssueNote[];
  /** Of each row, in GitLab's list. */
  readonly positions: number[];
  /** How many comments there are from the first row on, where not all have been read. */
  readonly count?: number;
}

export async function readNotes(
  survey: Survey,
  issue: InputOf<typeof inIssue>,
  cursor?: string,
): Promise<Notes | undefined> {
  const address = {
    path: path`/projects/${issue.project_id}/issues/${issue.issue_iid}/notes`,
    query: { order_by: 'created_at', sort: 'desc' },
    perPage: PER_PAGE,
  };
  const listFrom = (position: number): PagedList<IssueNote> => new PagedList(survey.call.gitlab, address, position);
  return survey.attempt('the comments', () =>
    cursor ? readOn(listFrom, cursor) : readNewest(listFrom(0), survey.call),
  );
}

async function readNewest(list: PagedList<IssueNote>, call: Call): Promise<Notes> {
  await list.readTo(MAX_NOTES);
  if (list.hasMore || list.rows.length > MAX_NOTES)
    call.note(`Only the newest ${MAX_NOTES} notes were read. issue.note_list has the rest.`);
  return { rows: list.rows.slice(0, MAX_NOTES), positions: list.positions };
}

/** Enough to fill a result. A cursor is the id of the next older comment, its position, and how many are left. */
async function readOn(listFrom: (position: number) => PagedList<IssueNote>, cursor: string): Promise<Notes> {
  const [, id, position, count] = (/^(\d+)\.(\d{1,9})\.([1-9]\d*)$/.exec(cursor.trim()) ?? []).map(Number);
  // New notes push the comment down the list, and deleted ones pull it up.
  for (const from of position === undefined ? [] : new Set([position - (position % PER_PAGE), 0])) {
    const list = listFrom(from);
    let start = 0;
    while (start < MAX_NOTES && (await list.at(start)) && list.rows[start]!.id !== id) start++;
    if (list.rows[start]?.id !== id) continue;

    let [end, found, bytes] = [start + 1, 1, 0];
    for (let note; found < count! && bytes <= MAX_RESULT_BYTES && (note = await list.at(end)); end++)
      if (!note.system) [found, bytes] = [found + 1, bytes + COMMENT_BYTES + (note.body?.length ?? 0)];
    const rows = list.rows.slice(start, end);
    return { rows, positions: list.positions.slice(start), count: bytes > MAX_RESULT_BYTES ? count : undefined };
  }
  throw new ActionError('input', 'The cursor names no comment of this issue. Call again without it.');
}

/** The newest comments that fit, in the order in which they were written. */
export function commentsPage(call: Call, { rows, positions, count }: Notes, budget: ResultBudget): CommentsPage {
  const comments: ShownComment[] = [];
  const left = rows.filter(({ system }) => !system);
  for (const { id, author, created_at, internal, body = '' } of left) {
    const about = { id, author: author?.username, day: dayOf(created_at), ...(internal && { internal }) };
    if (comments.length > 0) {
      // One that does not fit opens the next page, where it has the most room.
      if (!budget.take({ ...about, body })) break;
      comments.push({ ...about, body });
      continue;
    }
    budget.take(about, true);
    const kept = budget.share(left.length > 1 ? LONGEST_SHARE : 1).takeText(body);
    if (kept.length < body.length) call.note(`Comment ${id} is cut. issue.note_get has it all.`);
    comments.push({ ...about, ...(kept.length < body.length && { shortened: true }), body: kept });
  }

  const next = left[comments.length];
  comments.reverse();
  if (!next) return { comments };
  const earlier_comments = (count ?? left.length) - comments.length;
  const next_cursor = `${next.id}.${positions[rows.indexOf(next)]}.${earlier_comments}`;
  call.suggest(`For earlier comments, call again with cursor: "${next_cursor}".`);
  return { comments, earlier_comments, next_cursor };
}

export function attachmentsIn(texts: (string | null | undefined)[]): string[] {
  return [...new Set(texts.flatMap((text) => uploadLinksIn(text ?? '')))];
}
