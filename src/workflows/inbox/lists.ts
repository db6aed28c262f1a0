// The lists across projects that an inbox starts from.
import { type Call, DAY_MS, hasStatus, type JsonObject, path } from '../../core/action/index.js';
import type { Issue } from '../../actions/entities/issue.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';
import type { User } from '../../actions/entities/user.js';
import type { UserEvent } from '../../actions/entities/user-event.js';
import { currentUser } from '../../actions/params/lookups.js';
import { firstRows } from '../first-rows.js';
import type { Survey } from '../survey.js';
import { dayOf } from '../wording.js';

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

export async function readLists(survey: Survey, since: string | undefined): Promise<Lists> {
  const { call } = survey;
  const read = async <Row extends object>(
    what: string,
    list: AsyncIterable<Row>,
    limit: number,
    wanted?: (row: Row) => boolean,
  ): Promise<Row[] | undefined> => {
    const first = await survey.attempt(what, () => firstRows(list, limit, wanted));
    if (first?.isCut) call.note(`Only the first ${limit} of ${what} were read.`);
    return first?.rows;
  };
  const eventsFrom = (what: string, start: number, filter: JsonObject = {}): Promise<UserEvent[] | undefined> => {
    // GitLab leaves out the day that `after` names, and counts days in its own time zone.
    const query = { after: dayOf(start - 2 * DAY_MS), ...filter };
    const isRecent = ({ created_at = '' }: UserEvent): boolean => Date.parse(created_at) >= start;
    return read(what, call.gitlab.all<UserEvent>(path`/events`, query), MAX_ROWS).then((rows) =>
      rows?.filter(isRecent),
    );
  };

  const now = call.clock.now();
  const soonestFirst = { scope: 'assigned_to_me', state: 'opened', order_by: 'due_date', sort: 'asc' };
  const isDue = ({ due_date }: Issue): boolean => Date.parse(due_date ?? '') <= now + WEEK_MS;
  const [toReview, authored, assigned, todos, due, pushes, events] = await Promise.all([
    read('your reviews', mergeRequestsToReview(call), MAX_MERGE_REQUESTS),
    read('your merge requests', openMergeRequests(call, { scope: 'created_by_me' }), MAX_MERGE_REQUESTS),
    read(
      'the merge requests assigned to you',
      openMergeRequests(call, { scope: 'assigned_to_me' }),
      MAX_MERGE_REQUESTS,
    ),
    read('your to-dos', call.gitlab.all<PendingTodo>(path`/todos`, { state: 'pending' }), MAX_ROWS),
    read('your due issues', call.gitlab.all<Issue>(path`/issues`, soonestFirst), MAX_ROWS, isDue),
    eventsFrom('your pushes', now - WEEK_MS, { action: 'pushed' }),
    since === undefined ? undefined : eventsFrom('your events', Date.parse(since)),
  ]);
  const own = authored && assigned && [...new Map([...authored, ...assigned].map((row) => [row.id, row])).values()];
  return { toReview, own, todos, due, pushes, events };
}

function openMergeRequests({ gitlab }: Call, filter: JsonObject): AsyncIterable<MergeRequest> {
  const query = { state: 'opened', order_by: 'updated_at', non_archived: true, ...filter };
  return gitlab.all<MergeRequest>(path`/merge_requests`, query);
}

/** This scope needs no wait for the user's id. Before 18.4 GitLab refuses it, which is as quick as asking its version. */
async function* mergeRequestsToReview(call: Call): AsyncIterable<MergeRequest> {
  try {
    yield* openMergeRequests(call, { scope: 'reviews_for_me' });
  } catch (error) {
    if (!hasStatus(error, 400)) throw error;
    yield* openMergeRequests(call, { scope: 'all', reviewer_id: (await currentUser(call)).id });
  }
}
