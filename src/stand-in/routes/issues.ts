import { discard } from '../collection.js';
import { change, changeState, COMMON_PARAMS, nextIid, open } from '../issuable-changes.js';
import { filtered, inOrder, ISSUE_FILTERS, paramsOf } from '../issuable-filters.js';
import { ISSUE, issueOf, listed, showIssuable } from '../issuables.js';
import { byId, projectOf, REACHES, within } from '../lookup.js';
import { page } from '../paging.js';
import type { IssuableRecord } from '../records.js';
import { created, NO_CONTENT, now, ok, oneOf, refuse, route, type RouteCall, text } from '../route.js';
import { tiesOf } from '../threads.js';

const PLAIN = 'confidential due_date start_date issue_type weight discussion_locked';
const WRITE = `${COMMON_PARAMS} ${PLAIN} epic_id`;

/** Refuses an unknown type, and reads an empty due date as none. */
function checkWrite(call: RouteCall): void {
  oneOf(call, 'issue_type', ['issue', 'incident', 'test_case', 'task']);
  if (call.params.due_date === '') call.params.due_date = null;
}

export const issues = [
  ...REACHES.flatMap(([at, projects]) => {
    const wanted = (call: RouteCall): IssuableRecord[] =>
      filtered(call, listed(call, projects(call), 'issues'), ISSUE_FILTERS);
    return [
      route(`GET ${at}/issues`, `${paramsOf(ISSUE_FILTERS)} order_by sort page per_page`, (call) =>
        page(call, inOrder(call, wanted(call))),
      ),
      route(`GET ${at}/issues_statistics`, paramsOf(ISSUE_FILTERS), (call) => {
        const rows = wanted(call);
        const closed = rows.filter(({ state }) => state === 'closed').length;
        return ok({ statistics: { counts: { all: rows.length, closed, opened: rows.length - closed } } });
      }),
    ];
  }),

  route('GET /issues/:issue', '', (call) => ok(byId(listed(call, call.state.projects, 'issues'), call.at.issue))),

  route(`GET ${ISSUE}`, '', (call) => ok(showIssuable(call, issueOf(call)))),

  route('POST /projects/:id/issues', `title* created_at ${WRITE}`, (call) => {
    checkWrite(call);
    const defaults = { confidential: false, due_date: null, issue_type: 'issue' };
    return created(showIssuable(call, open(call, projectOf(call).issues, defaults, `${PLAIN} created_at`)));
  }),

  route(`PUT ${ISSUE}`, `title state_event ${WRITE}`, (call) => {
    const issue = issueOf(call);
    checkWrite(call);
    change(call, issue, PLAIN);
    return ok(showIssuable(call, issue));
  }),

  route(`DELETE ${ISSUE}`, '', (call) => {
    const [project, issue] = [projectOf(call), issueOf(call)];
    discard(project.issues, issue);
    delete project.issueTies[issue.iid];
    for (const { links } of Object.values(project.issueTies)) delete links[issue.iid];
    return NO_CONTENT;
  }),

  route(`POST ${ISSUE}/move`, 'to_project_id*', (call) => {
    const [issue, there] = [issueOf(call), within(call, text(call, 'to_project_id') ?? '')];
    const target = projectOf(there);
    if (target === projectOf(call)) refuse(400, 'Cannot move issue to project it originates from!');
    const copy = {
      ...issue,
      id: ++call.state.lastId,
      iid: nextIid(target.issues),
      project_id: target.id,
      updated_at: now(),
    };
    target.issues.push(copy);
    tiesOf(target, copy).notes = tiesOf(projectOf(call), issue).notes.map((note) => ({
      ...note,
      id: ++call.state.lastId,
    }));
    changeState(call, issue, 'closed');
    issue.moved_to_id = copy.id;
    return created(showIssuable(there, copy));
  }),
];
