/** What an issue is tied to: other issues of its project, and merge requests. */
import { ISSUE, issueOf, listed, MERGE_REQUEST, mergeRequestOf, showIssuable } from '../issuables.js';
import type { Json } from '../json.js';
import { projectOf, within } from '../lookup.js';
import { issuesOf } from '../merging.js';
import { page } from '../paging.js';
import type { IssuableRecord } from '../records.js';
import { created, found, lacks, ok, oneOf, refuse, route, type RouteCall, text } from '../route.js';
import { tiesOf } from '../threads.js';

const OPPOSITE: Record<string, string> = { relates_to: 'relates_to', blocks: 'is_blocked_by', is_blocked_by: 'blocks' };

const linksOf = (call: RouteCall, issue: IssuableRecord): Record<number, string> =>
  tiesOf(projectOf(call), issue).links;
const linkedTo = (call: RouteCall): IssuableRecord[] =>
  Object.keys(linksOf(call, issueOf(call))).map((iid) => issueOf(call, iid));

/** The same from both ends. */
const linkId = (a: IssuableRecord, b: IssuableRecord): number => Math.min(a.iid, b.iid) * 1000 + Math.max(a.iid, b.iid);
const otherEnd = (call: RouteCall): IssuableRecord =>
  found(linkedTo(call).find((other) => String(linkId(issueOf(call), other)) === call.at.link));

const showLink = (call: RouteCall, other: IssuableRecord): Json => ({
  id: linkId(issueOf(call), other),
  source_issue: showIssuable(call, issueOf(call)),
  target_issue: showIssuable(call, other),
  link_type: linksOf(call, issueOf(call))[other.iid],
});

const TIES = [
  ['closedBy', 'closed_by', 'closes_issues'],
  ['mentionedBy', 'related_merge_requests', 'related_issues'],
] as const;

export const issueLinks = [
  // GitLab does not page these.
  route(`GET ${ISSUE}/links`, 'page per_page', (call) => {
    const rows = linkedTo(call).map((other) => {
      const { id, link_type } = showLink(call, other);
      return { ...showIssuable(call, other), issue_link_id: id, link_type };
    });
    return ok(rows);
  }),

  route(`GET ${ISSUE}/links/:link`, '', (call) => ok(showLink(call, otherEnd(call)))),

  route(`POST ${ISSUE}/links`, 'target_project_id* target_issue_iid* link_type', (call) => {
    const there = within(call, text(call, 'target_project_id') ?? '');
    const [issue, other] = [issueOf(call), issueOf(there, text(call, 'target_issue_iid'))];
    if (projectOf(there) !== projectOf(call)) lacks('links between projects');
    if (linksOf(call, issue)[other.iid]) refuse(409, 'Issue(s) already assigned');
    const type = oneOf(call, 'link_type', Object.keys(OPPOSITE)) ?? 'relates_to';
    linksOf(call, issue)[other.iid] = type;
    linksOf(call, other)[issue.iid] = OPPOSITE[type] ?? type;
    return created(showLink(call, other));
  }),

  route(`DELETE ${ISSUE}/links/:link`, '', (call) => {
    const [issue, other] = [issueOf(call), otherEnd(call)];
    const link = showLink(call, other);
    delete linksOf(call, issue)[other.iid];
    delete linksOf(call, other)[issue.iid];
    return ok(link);
  }),

  ...TIES.flatMap(([tie, ofIssue, ofMergeRequest]) => [
    route(`GET ${ISSUE}/${ofIssue}`, 'page per_page', (call) => {
      const [project, issue] = [projectOf(call), issueOf(call)];
      const rows = listed(call, [project], 'mergeRequests').filter((mr) => issuesOf(project, mr, tie).includes(issue));
      return page(call, rows);
    }),
    route(`GET ${MERGE_REQUEST}/${ofMergeRequest}`, 'page per_page', (call) =>
      page(call, issuesOf(projectOf(call), mergeRequestOf(call), tie), (issue) => showIssuable(call, issue)),
    ),
  ]),
];
