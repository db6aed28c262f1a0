// Requests as any action could make them, a host application's too.
import { HttpGitLab } from '../../src/adapters/gitlab/http-gitlab.js';
import { SystemClock } from '../../src/adapters/clock/system-clock.js';
import { AllowedPlaces } from '../../src/core/policy/confinement/allowed-places.js';
import { ConfinedGitLab } from '../../src/core/policy/confinement/confined-gitlab.js';
import { useGitLab } from '../support/server.js';

const PLACES = {
  projects: { 1: 'team/app', 2: 'team/app-2', 3: 'Platform/Tools/cli', 4: 'other/secret', 'team/app': 'team/app' },
  groups: { 10: 'team', 20: 'Platform', 21: 'Platform/Tools', 30: 'other', platform: 'Platform' },
};
const MOVED_OUT = 'platform/old';

const gitlab = useGitLab();
let http: HttpGitLab;
let confined: ConfinedGitLab;
let notes: string[];

beforeAll(() => void (http = new HttpGitLab({ gitlabUrl: gitlab.url, skipTlsVerify: false }, new SystemClock())));
afterAll(() => http.close());
beforeEach(() => {
  notes = [];
  confined = new ConfinedGitLab(http, new AllowedPlaces(['team/app', 'platform']), (note) => notes.push(note));
  gitlab.on('*', '*', { json: {} });
  gitlab.on('GET', /^\/(projects|groups|namespaces)\/[^/]+$/, ({ path }) => {
    const [, kind, id] = path.split('/').map((part) => decodeURIComponent(part).toLowerCase());
    if (id === MOVED_OUT) return { status: 301, headers: { location: `${gitlab.url}/api/v4/projects/4` } };
    const found = PLACES[kind === 'projects' ? kind : 'groups'][id];
    if (!found) return { status: 404, json: { message: '404 Not Found' } };
    return { json: { [kind === 'projects' ? 'path_with_namespace' : 'full_path']: found } };
  });
});

function send(route: string, values = {}, how: 'request' | 'open' = 'request'): Promise<any> {
  const [method, path] = route.split(' ');
  const request: any = { method, path, [method === 'GET' ? 'query' : 'json']: values };
  return confined[how](request, { token: gitlab.token, signal: new AbortController().signal });
}

const sent = () => gitlab.requests.map(({ method, path }) => `${method} ${path}`);

test.each<[string, object?]>([
  ['GET /projects/team%2Fapp/issues'],
  ['GET /projects/TEAM%2FApp/issues'],
  ['POST /projects/1/issues'],
  ['DELETE /projects/3/repository/branches/x'],
  ['GET /groups/platform/search', { scope: 'blobs', search: 'x' }],
  ['POST /groups/21/labels'],
  ['POST /projects/1/issues/5/move', { to_project_id: 3 }],
  ['POST /projects/1/fork', { namespace_id: 21 }],
  ['POST /projects', { name: 'x', namespace_id: 20 }],
  ['POST /groups', { path: 'x', parent_id: 20 }],
  ['POST /groups/21/projects/1'],
  ['PUT /projects/3', { path: 'renamed' }],
  ['PUT /projects/3/labels/promote'],
  ['POST /projects/1/environments', { kubernetes_namespace: 'other' }],
  ['GET /templates/licenses/mit', { project: 'My project' }],
  ['POST /markdown', { text: 'other/secret#1' }],
  ['GET /user'],
])('lets through %s %j', async (route, values = {}) => {
  await send(route, values);
  expect(sent().at(-1)).toBe(route);
});

test.each<[string, object?]>([
  ['GET /projects/team%2Fapp-2/issues'],
  ['GET /projects/2/issues'],
  ['GET /projects/platform%2Fold/issues'],
  ['GET /groups/10/issues'],
  ['GET /groups/team/search', { scope: 'blobs', search: 'x' }],
  ['GET /search', { scope: 'blobs', search: 'x' }],
  ['GET /issues', { search: 'password' }],
  ['GET /issues_statistics'],
  ['GET /admin/ci/variables'],
  ['POST /todos/mark_as_done'],
  ['POST /projects/1/issues/5/move', { to_project_id: 4 }],
  ['POST /projects/1/issues/5/links', { target_project_id: 'other/secret' }],
  ['POST /projects/1/repository/commits', { start_project: '4' }],
  ['GET /projects/1/repository/compare', { from_project_id: 4 }],
  ['POST /projects/1/job_token_scope/groups_allowlist', { target_group_id: 30 }],
  ['POST /projects/1/fork'],
  ['POST /projects/1/fork', { namespace_id: 21, namespace_path: 'other' }],
  ['POST /projects/1/fork', { namespace_path: '21' }],
  ['POST /projects/1/fork/4'],
  ['PUT /projects/1/transfer', { namespace: '30' }],
  ['POST /groups/21/transfer'],
  ['POST /groups/21/projects/4'],
  ['POST /projects', { name: 'x' }],
  ['POST /projects', { name: 'x', namespace_id: 20, template_project_id: 4 }],
  ['POST /projects/import'],
  ['POST /groups', { path: 'x' }],
  ['PUT /projects/team%2Fapp', { path: 'app-3' }],
  ['PUT /groups/platform', { path: 'elsewhere' }],
  ['PUT /projects/1/labels/promote'],
  ['POST /projects/1/milestones/7/promote'],
  ['POST /markdown', { text: 'other/secret#1', gfm: true }],
])('refuses %s %j', async (route, values = {}) => {
  await expect(send(route, values)).rejects.toThrow(/confined to team\/app, platform \(--allowed-projects\)/);
  await expect(send(route, values, 'open')).rejects.toThrow('--allowed-projects');
  expect(sent()).not.toContain(route);
});

test('a refusal does not tell the path behind an id', async () => {
  const error = await send('GET /projects/4/issues').catch((thrown) => thrown);
  expect(error.message).toMatch(/"4" is outside/);
  expect(error.message).not.toContain('secret');
});

test('a project is looked up once for many requests', async () => {
  await send('GET /projects/1/issues');
  await send('GET /projects/1/labels');
  expect(sent()).toEqual(['GET /projects/1', 'GET /projects/1/issues', 'GET /projects/1/labels']);
});

describe('replies', () => {
  const inside = [{ path_with_namespace: 'team/app' }, { references: { full: 'team/app#1' } }, { project_id: 3 }];
  const outside = [
    { path_with_namespace: 'team/app-2' },
    { project: { path_with_namespace: 'other/secret' } },
    { references: { full: 'other/secret!1' } },
    { full_path: 'team' },
    { project_id: 4 },
    { project_id: 404 },
  ];

  test.each(['/groups/20/projects', '/projects/1/issues/5/links', '/todos'])(
    '%s keeps the rows inside',
    async (path) => {
      gitlab.on('GET', path, { json: [...outside, ...inside], headers: { 'x-total': '90', 'x-next-page': '2' } });
      const { body, headers } = await send(`GET ${path}`);
      expect(body).toEqual(inside);
      expect([headers['x-total'], headers['x-next-page']]).toEqual([undefined, '2']);
      expect(notes).toEqual([expect.stringContaining('left out')]);
    },
  );

  test('a row that names no place is trusted only below an allowed one', async () => {
    gitlab.on('GET', /events$/, { json: [{ title: 'x' }] });
    expect((await send('GET /projects/1/events')).body).toHaveLength(1);
    expect(notes).toEqual([]);
    expect((await send('GET /events')).body).toEqual([]);
  });

  test('an object that was asked for by its global id is judged by its project', async () => {
    gitlab.on('GET', '/issues/:id', ({ path }) => ({ json: { project_id: Number(path.at(-1)) } }));
    expect((await send('GET /issues/1')).body).toEqual({ project_id: 1 });
    await expect(send('GET /issues/4')).rejects.toThrow('outside');
  });

  test('embedded objects from elsewhere are removed', async () => {
    const json = { source_issue: { project_id: 1 }, target_issue: { project_id: 4 }, shared_projects: outside };
    gitlab.on('GET', '/projects/1/x', { json });
    expect((await send('GET /projects/1/x')).body).toEqual({ source_issue: { project_id: 1 }, shared_projects: [] });
  });

  test.each([
    [{ type: 'file', extra: { project: 'other/secret' } }, false],
    [{ type: 'component', location: 'gitlab.example.com/other/secret/scan@1' }, false],
    [{ type: 'component', location: 'gitlab.example.com/platform/ci/scan@1' }, true],
    [{ type: 'local', location: 'ci.yml' }, true],
  ])('a lint that includes %j shows the merged file: %s', async (file, isShown) => {
    gitlab.on('POST', '/projects/1/ci/lint', { json: { valid: true, merged_yaml: 'a: 1', includes: [file] } });
    const { body } = await send('POST /projects/1/ci/lint');
    expect([body.valid, 'merged_yaml' in body]).toEqual([true, isShown]);
  });
});
