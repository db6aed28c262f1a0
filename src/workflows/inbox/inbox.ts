import type { Call } from '../../core/action/index.js';
import type { Issue } from '../../actions/entities/issue.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';
import type { User } from '../../actions/entities/user.js';
import { currentUser } from '../../actions/params/lookups.js';
import { readReviews, readStanding, referenceOf, type Standing } from '../standing.js';
import { Survey } from '../survey.js';
import { dayOf, oneLine } from '../wording.js';
import { activityOf, projectsToName, readProjectPath } from './activity.js';
import { type PendingTodo, readLists } from './lists.js';
import { pushedRefs, readFailure } from './pushes.js';
import { type Inbox, type InboxItem, type InboxSection, TITLE_LENGTH } from './render.js';

const MENTIONS = ['mentioned', 'directly_addressed'];

type Own = Standing & { readonly listed: MergeRequest };

/** The work of `user.inbox`. */
export async function readInbox(call: Call, limit: number, since: string | undefined): Promise<Inbox> {
  const survey = new Survey(call, 'Listing your merge requests, to-dos and issues');
  const [me, lists] = await Promise.all([currentUser(call), readLists(survey, since)]);
  const { toReview = [], own = [], todos = [], pushes = [], events = [] } = lists;

  const refs = pushedRefs(call, pushes, own);
  const projects = projectsToName(events);
  survey.expect(toReview.length + own.length + refs.length + projects.length, 'details');
  const each = <Item, Value>(items: Item[], read: (item: Item) => Promise<Value>): Promise<Value[]> =>
    Promise.all(items.map((item) => survey.counted(read(item))));
  const [reviews, standings, failures, paths] = await Promise.all([
    each(toReview, (listed) => readReview(survey, listed, me)),
    each(own, async (listed): Promise<Own> => ({ listed, ...(await readStanding(survey, listed)) })),
    each(refs, (ref) => readFailure(survey, ref)),
    each(projects, (id) => readProjectPath(survey, id)),
  ]);
  survey.noteMissed();

  const asked = new Set(toReview.map(referenceOf));
  const approvals = todos.filter(
    ({ action_name, target }) =>
      action_name === 'approval_required' && target?.state === 'opened' && !asked.has(target.references?.full ?? ''),
  );
  const mentions = todos.filter(({ action_name = '' }) => MENTIONS.includes(action_name));
  const failed = standings.filter(({ pipeline }) => pipeline?.status === 'failed');
  const failedItems = [...failed.map(failedItem), ...failures.flatMap((items) => items ?? [])];
  const others = standings.filter((one) => !failed.includes(one));
  const isMyTurn = ({ waitsOn }: Own): boolean => waitsOn?.includes(me.username ?? '') ?? true;
  const ownItems = [others.filter(isMyTurn), others.filter((one) => !isMyTurn(one) && one.blocker)].flatMap((part) =>
    oldestFirst(part.map((one) => ownItem(one, me))),
  );
  const reviewItems = [...reviews.flat(), ...approvals.map((todo) => todoItem(todo, 'needs your approval'))];

  const today = dayOf(call.clock.now()) ?? '';
  const section = (items: InboxItem[], isWhole: unknown, rows = limit): InboxSection => {
    if (items.length > rows) call.suggest('A higher limit shows more rows.');
    return { count: items.length, items: items.slice(0, rows), ...(!isWhole && { incomplete: true }) };
  };
  if (failedItems.length > 0) call.suggest('pipeline.diagnose says why a pipeline failed.');
  const knowsPipelines = lists.own && lists.pushes && standings.every(({ pipeline }) => pipeline !== undefined);
  return {
    username: me.username,
    today,
    reviews: section(oldestFirst(reviewItems), lists.toReview && lists.todos),
    merge_requests: section(ownItems, lists.own),
    failed_pipelines: section(failedItems, knowsPipelines && !failures.includes(undefined)),
    mentions: section(mentions.map(mentionItem), lists.todos),
    due_issues: section(lists.due?.map((issue) => dueItem(issue, today)) ?? [], lists.due),
    ...(since && { done: section(activityOf(events, new Map(paths.flat())), lists.events, 2 * limit) }),
  };
}

async function readReview(survey: Survey, listed: MergeRequest, me: User): Promise<InboxItem[]> {
  const reviews = await readReviews(survey, listed);
  const request = reviews?.pending.find(({ user }) => user?.id === me.id);
  if (reviews && !request) return [];
  const what = `${listed.draft ? 'draft ' : ''}by ${listed.author?.username}`;
  const why = request ? what : `${what}; you may have reviewed it`;
  return [{ ...about(listed), why, since: dayOf(request?.created_at) }];
}

function about(listed: MergeRequest): Pick<InboxItem, 'reference' | 'title'> {
  return { reference: referenceOf(listed), title: oneLine(listed.title, TITLE_LENGTH) };
}

function ownItem({ listed, blocker, waitsOn, hasChangesRequested }: Own, me: User): InboxItem {
  const others = waitsOn?.filter((name) => name !== me.username) ?? [];
  const state = blocker ?? (hasChangesRequested ? 'a reviewer has requested changes' : 'GitLab allows the merge');
  const why = others.length > 0 ? `${state}, waits on ${others.join(', ')}` : state;
  return { ...about(listed), why, since: dayOf(listed.updated_at) };
}

function failedItem({ listed, pipeline }: Own): InboxItem {
  return { ...about(listed), why: `pipeline ${pipeline?.id}`, since: dayOf(pipeline?.updated_at) };
}

function todoItem({ target, target_url = '', created_at }: PendingTodo, why: string): InboxItem {
  // A commit, design or alert has no reference.
  const reference = target?.references?.full ?? target_url;
  return { reference, title: oneLine(target?.title, TITLE_LENGTH), why, since: dayOf(created_at) };
}

function mentionItem(todo: PendingTodo): InboxItem {
  return todoItem(todo, `${todo.author?.username} wrote "${oneLine(todo.body, 60)}"`);
}

function dueItem({ references, iid, title, due_date }: Issue, today: string): InboxItem {
  const day = due_date ?? '';
  const when = day < today ? { why: 'overdue', since: day } : { why: `due ${day === today ? 'today' : day}` };
  return { reference: references?.full ?? `#${iid}`, title: oneLine(title, TITLE_LENGTH), ...when };
}

function oldestFirst(items: InboxItem[]): InboxItem[] {
  return items.toSorted((a, b) => (a.since ?? '').localeCompare(b.since ?? ''));
}
