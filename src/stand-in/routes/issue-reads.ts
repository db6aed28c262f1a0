import type { Json } from '../json.js';
import { filtered, LIST_PARAMS, placed } from '../issuables.js';
import { projectOf } from '../lookup.js';
import { page } from '../paging.js';
import type { Reply } from '../reply.js';
import { type RouteCall, found, ok, oneOf, route } from '../route.js';
import type { IssueTies } from '../seeded-shop.js';

const AT = '/projects/:id/issues/:iid';

const issueOf = (call: RouteCall, iid = call.at.iid): Json =>
  found(placed(call, projectOf(call), 'issues').find((issue) => String(issue.iid) === iid));

const tiesOf = (call: RouteCall): IssueTies =>
  projectOf(call).issueTies?.[Number(issueOf(call).iid)] ?? { notes: [], links: {}, mentionedBy: [], closedBy: [] };

function mergeRequests(call: RouteCall, iids: number[]): Reply {
  const rows = placed(call, projectOf(call), 'mergeRequests').filter(({ iid }) => iids.includes(Number(iid)));
  return page(call, rows);
}

export const issueReads = [
  route('GET /issues', LIST_PARAMS, (call) => {
    const rows = call.state.projects.flatMap((project) => placed(call, project, 'issues'));
    return page(call, filtered(call, rows, 'created_by_me'));
  }),

  route(`GET ${AT}`, '', (call) => ok(issueOf(call))),

  route(`GET ${AT}/notes`, 'order_by sort page per_page', (call) => {
    const { notes } = tiesOf(call);
    return page(call, oneOf(call, 'sort', ['asc', 'desc']) === 'asc' ? notes.toReversed() : notes);
  }),

  // GitLab does not page these.
  route(`GET ${AT}/links`, 'per_page', (call) =>
    ok(Object.entries(tiesOf(call).links).map(([iid, link_type]) => ({ ...issueOf(call, iid), link_type }))),
  ),

  route(`GET ${AT}/related_merge_requests`, 'page per_page', (call) => mergeRequests(call, tiesOf(call).mentionedBy)),

  route(`GET ${AT}/closed_by`, 'page per_page', (call) => mergeRequests(call, tiesOf(call).closedBy)),
];
