import { ActionError, type Call, type InputOf, type inIssue, path } from '../../core/action/index.js';
import type { Note } from '../../actions/entities/note.js';
import { uploadLinksIn } from '../../actions/project/upload-link.js';
import type { ResultBudget } from '../review-context/budget.js';
import { dayOf, firstRows, type Survey } from '../survey.js';

const MAX_NOTES = 2000;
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
export async function readNotes(survey: Survey, issue: InputOf<typeof inIssue>): Promise<IssueNote[] | undefined> {
  const at = path`/projects/${issue.project_id}/issues/${issue.issue_iid}/notes`;
  const list = survey.call.gitlab.all<IssueNote>(at, { order_by: 'created_at', sort: 'desc' });
  const first = await survey.attempt('the comments', () => firstRows(list, MAX_NOTES));
  if (first?.isCut) survey.call.note(`Only the newest ${MAX_NOTES} notes were read. issue.note_list has the rest.`);
  return first?.rows;
}

/** The newest comments that fit, in the order in which they were written. The cursor is the id of the next older one. */
export function commentsPage(
  call: Call,
  newestFirst: IssueNote[],
  cursor: string | undefined,
  budget: ResultBudget,
): CommentsPage {
  const start = cursor ? newestFirst.findIndex(({ id }) => `${id}` === cursor.trim()) : 0;
  if (start < 0) throw new ActionError('input', 'The cursor names no comment of this issue. Call again without it.');

  const comments: ShownComment[] = [];
  const left = newestFirst.slice(start);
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
  call.suggest(`For earlier comments, call again with cursor: "${next.id}".`);
  return { comments, earlier_comments: left.length - comments.length, next_cursor: `${next.id}` };
}

export function attachmentsIn(texts: (string | null | undefined)[]): string[] {
  return [...new Set(texts.flatMap((text) => uploadLinksIn(text ?? '')))];
}
