import {
  ActionError,
  type ApiPath,
  bounded,
  type Call,
  checkoutProjectFor,
  commaList,
  DAY_MS,
  defineAction,
  idOrPath,
  type JsonObject,
  path,
  text,
} from '../../core/action/index.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';
import { usernameFilter } from '../../actions/params/lookups.js';
import { readStanding, referenceOf, STANDING_USES } from '../standing.js';
import { firstRows } from '../first-rows.js';
import { Survey } from '../survey.js';
import { oneLine } from '../wording.js';
import { type DashboardRow, renderDashboard } from './render.js';

const ROWS = 50;
const MAX_ROWS = 200;

const dashboard = defineAction({
  id: 'merge_request.dashboard',
  tool: 'gitlab_mr_dashboard',
  kind: 'read',
  description:
    'Get an overview of the open merge requests of a project or group: what blocks each, whom it waits on, its idle days and its pipeline.',
  keywords: 'overview stuck stale stalled idle waiting whom bottleneck team queue',
  uses: [...STANDING_USES, 'merge_request.list'],
  usesWith: { group_id: 'merge_request.list_group' },
  params: {
    project_id: idOrPath('project', 'Project id, path or URL'),
    group_id: idOrPath('group', 'Or a group, with its subgroups'),
    labels: commaList('All must match'),
    target_branch: text(),
    author_username: usernameFilter,
    reviewer_username: usernameFilter,
    limit: bounded(`The most recently updated; default ${ROWS}`, 1, MAX_ROWS),
  },
  async run({ project_id, group_id, limit = ROWS, labels, ...filters }, call) {
    const project =
      project_id ?? (group_id === undefined ? (call.settings.defaultProject ?? checkoutProjectFor(call)) : undefined);
    const lists = [
      ...(project === undefined ? [] : [path`/projects/${project}/merge_requests`]),
      ...(group_id === undefined ? [] : [path`/groups/${group_id}/merge_requests`]),
    ];
    if (lists.length === 0) throw new ActionError('input', 'Give project_id or group_id.');

    const survey = new Survey(call, 'Listing the open merge requests');
    const { target_branch, author_username, reviewer_username } = filters;
    const query = { labels: labels?.join(','), target_branch, author_username, reviewer_username };
    const open = await readOpen(call, lists, query, limit);
    survey.expect(open.length, 'merge requests');
    const rows = await Promise.all(open.map((listed) => survey.counted(readRow(survey, listed))));
    survey.noteMissed();
    return { merge_requests: rows.sort((a, b) => b.idle_days - a.idle_days) };
  },
  render: renderDashboard,
});

export default [dashboard];

async function readOpen(call: Call, lists: ApiPath[], filters: JsonObject, limit: number): Promise<MergeRequest[]> {
  const query = { ...filters, state: 'opened', order_by: 'updated_at', per_page: Math.min(100, limit + 1) };
  const parts = await Promise.all(lists.map((list) => firstRows(call.gitlab.all<MergeRequest>(list, query), limit)));
  const open = [...new Map(parts.flatMap(({ rows }) => rows).map((row) => [row.id, row])).values()];
  if (open.length > limit || parts.some(({ isCut }) => isCut))
    call.note(
      `More are open: these are the ${limit} most recently updated. Filter them, or raise limit (up to ${MAX_ROWS}).`,
    );
  return open.sort((a, b) => Date.parse(b.updated_at ?? '') - Date.parse(a.updated_at ?? '')).slice(0, limit);
}

async function readRow(survey: Survey, listed: MergeRequest): Promise<DashboardRow> {
  const { blocker, waitsOn, pipeline } = await readStanding(survey, listed);
  const idleMs = survey.call.clock.now() - Date.parse(listed.updated_at ?? '');
  return {
    reference: referenceOf(listed),
    title: oneLine(listed.title, 60),
    author: listed.author?.username,
    blocked_by: blocker,
    waits_on: waitsOn,
    idle_days: idleMs > 0 ? Math.floor(idleMs / DAY_MS) : 0,
    pipeline: pipeline === null ? 'none' : pipeline?.status,
  };
}
