import { is, holds, type Matchers, namesIn, only, ordered, period, where } from '../filters.js';
import type { Json } from '../json.js';
import { byId, groupOf, projectOf, projectsIn, rowsOf } from '../lookup.js';
import { page } from '../paging.js';
import type { Reply } from '../reply.js';
import { flag, route, type RouteCall } from '../route.js';
import type { ProjectRecord } from '../state.js';
import { languagesOf } from './files.js';
import { roleAt } from './members.js';
import { showProject } from './projects.js';
import { userOf } from './users.js';

const recordOf = (call: RouteCall, { id }: Json): ProjectRecord => byId(call.state.projects, Number(id));
const roleIn = (call: RouteCall, row: Json): number => roleAt(call, recordOf(call, row));

const FILTERS: Matchers<Json> = {
  search: (row, term, call) =>
    holds([row.name, row.path, row.description, flag(call, 'search_namespaces') && row.path_with_namespace], term),
  archived: is('archived'),
  visibility: is('visibility'),
  topic: ({ topics }, wanted) => wanted.split(',').every((topic) => (topics as string[]).includes(topic)),
  membership: only((row, call) => roleIn(call, row) > 0),
  owned: only((row, call) => roleIn(call, row) === 50),
  starred: only((row, call) => rowsOf<number>(call.state, recordOf(call, row), 'stars').includes(call.user.id)),
  with_issues_enabled: only((row) => row.issues_enabled !== false),
  with_merge_requests_enabled: only((row) => row.merge_requests_enabled !== false),
  min_access_level: (row, level, call) => roleIn(call, row) >= Number(level),
  with_programming_language: (row, name, call) => holds(Object.keys(languagesOf(recordOf(call, row))), name),
  id_after: ({ id }, other) => Number(id) > Number(other),
  id_before: ({ id }, other) => Number(id) < Number(other),
  ...period('last_activity'),
};

const PARAMS = `${namesIn(FILTERS)} simple statistics search_namespaces order_by sort pagination page per_page`;

function list(call: RouteCall, projects: ProjectRecord[]): Reply {
  const rows = projects.map((project) => ({ ...showProject(call, project), runners_token: undefined }));
  const keys = 'created_at id name path updated_at last_activity_at star_count similarity';
  return page(call, ordered(call, where<Json>(call, rows, FILTERS), keys));
}

export const projectLists = [
  route('GET /projects', PARAMS, (call) => list(call, call.state.projects)),

  route('GET /groups/:id/projects', `${PARAMS} include_subgroups with_shared`, (call) => {
    const group = groupOf(call);
    const isWanted = ({ namespace_id }: ProjectRecord): boolean =>
      namespace_id === group.id || flag(call, 'include_subgroups');
    return list(call, projectsIn(call.state, group).filter(isWanted));
  }),

  route('GET /users/:user/projects', PARAMS, (call) => {
    const { username } = userOf(call);
    const home = call.state.namespaces.find(({ kind, path }) => kind === 'user' && path === username);
    return list(call, home ? projectsIn(call.state, home) : []);
  }),

  route('GET /projects/:id/forks', PARAMS, (call) => {
    const { id } = projectOf(call);
    const forks = call.state.projects.filter(
      ({ settings }) => (settings.forked_from_project as Json | undefined)?.id === id,
    );
    return list(call, forks);
  }),
];
