// The lists across projects that an inbox starts from.
import { type ApiPath, DAY_MS, type JsonObject, path } from '../../core/action/index.js';
import type { Issue } from '../../actions/entities/issue.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';
import type { User } from '../../actions/entities/user.js';
import type { UserEvent } from '../../actions/entities/user-event.js';
import { dayOf, firstRows, type Survey } from '../survey.js';

const MAX_MERGE_REQUESTS = 30;
const MAX_ROWS = 300;
/** How far ahead an issue counts as due, and how far back a push counts as recent. */
const WEEK_MS = 7 * DAY_MS;

/** @route GET /todos */
export interface PendingTodo {
  action_name?: string;
  body?: string | null;
  created_at?: string;
  author?: User;
  project?: { path_with_namespace?: string } | null;
  target_url?: string;
  target?: { title?: string; state?: string; references?: { full?: string } } | null;
}

/** A list that could not be read is absent. */
export interface Lists {
  readonly toReview?: MergeRequest[];
  readonly own?: MergeRequest[];
  readonly todos?: PendingTodo[];
  readonly due?: Issue[];
  readonly pushes?: UserEvent[];
  readonly events?: UserEvent[];
}

export async function readLists(survey: Survey, me: User, since: string | undefined): Promise<Lists> {
  const { call } = survey;
  const read = async <Row extends object>(
    what: string,
    [from, query]: [ApiPath, JsonObject],
    limit: number,
    wanted?: (row: Row) => boolean,
  ): Promise<Row[] | undefined> => {
    const first = await survey.attempt(what, () => firstRows(call.gitlab.all<Row>(from, query), limit, wanted));
    if (first?.isCut) call.note(`Only the first ${limit} of ${what} were read.`);
    return first?.rows;
  };
  const mergeRequests = (what: string, filter: JsonObject): Promise<MergeRequest[] | undefined> => {
    const query = { state: 'opened', order_by: 'updated_at', non_archived: true, ...filter };
    return read(what, [path`/merge_requests`, query], MAX_MERGE_REQUESTS);
  };
  const eventsFrom = (what: string, start: number, filter: JsonObject = {}): Promise<UserEvent[] | undefined> => {
    // GitLab leaves out the day that `after` names, and counts days in its own time zone.
    const query = { after: dayOf(start - 2 * DAY_MS), ...filter };
    const isRecent = ({ created_at = '' }: UserEvent): boolean => Date.parse(created_at) >= start;
    return read<UserEvent>(what, [path`/events`, query], MAX_ROWS).then((rows) => rows?.filter(isRecent));
  };

  const now = call.clock.now();
  const soonestFirst = { scope: 'assigned_to_me', state: 'opened', order_by: 'due_date', sort: 'asc' };
  const isDue = ({ due_date }: Issue): boolean => Date.parse(due_date ?? '') <= now + WEEK_MS;
  const [toReview, authored, assigned, todos, due, pushes, events] = await Promise.all([
    mergeRequests('your reviews', { scope: 'all', reviewer_id: me.id }),
    mergeRequests('your merge requests', { scope: 'created_by_me' }),
    mergeRequests('the merge requests assigned to you', { scope: 'assigned_to_me' }),
    read<PendingTodo>('your to-dos', [path`/todos`, { state: 'pending' }], MAX_ROWS),
    read('your due issues', [path`/issues`, soonestFirst], MAX_ROWS, isDue),
    eventsFrom('your pushes', now - WEEK_MS, { action: 'pushed' }),
    since === undefined ? undefined : eventsFrom('your events', Date.parse(since)),
  ]);
  const own = authored && assigned && [...new Map([...authored, ...assigned].map((row) => [row.id, row])).values()];
  return { toReview, own, todos, due, pushes, events };
}
