// Routes and parameters that no table knows: the declaration alone decides.
import { NestFactory } from '@nestjs/core';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { Catalog } from '../../src/core/action/catalog.js';
import { idOrPath, inProject, rest, text } from '../../src/core/action/index.js';
import { callAction } from '../../src/testing.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
let app: any;
let count = 0;

beforeAll(async () => {
  const options = { gitlabUrl: gitlab.url, logLevel: 'error', allowedProjects: ['demo/app', 'platform'] };
  app = await NestFactory.createApplicationContext(GitLabMcpModule.forRoot(options as any), { logger: false });
});
afterAll(() => app.close());
beforeEach(() => gitlab.on('*', /gadgets$/, { json: { id: 1, pin: '1234', parts: [{ pin: '5678' }] } }));

function call(declared: object, params = {}) {
  const id = `gadget.number_${++count}`;
  app
    .get(Catalog, { strict: false })
    .add(rest({ id, kind: 'read', description: 'A gadget.', params: {}, ...declared } as any));
  return callAction(app, id, params, { token: gitlab.token });
}

const sent = () => gitlab.requests.filter(({ path }) => path.endsWith('gadgets'));
const inApp = { project_id: 'demo/app' };
const owned = { route: 'GET /projects/:project_id/gadgets' };
const copied = { ...owned, params: { ...inProject, copy_from: idOrPath('project', 'Source') } };
const created = {
  kind: 'write',
  route: 'POST /gadgets',
  reach: 'creates',
  params: { into: idOrPath('group', 'Owner') },
};
const byParameter = { route: 'GET /gadgets', reach: 'owned', params: { of: idOrPath('project', 'Owner') } };

test.each<[string, object, object?]>([
  ['a route with no declared reach', { route: 'GET /gadgets' }],
  ['a declared place that is outside', copied, { ...inApp, copy_from: 'other/secret' }],
  [
    'a place that the declaration forgot',
    { ...owned, params: { ...inProject, from_project: text() } },
    { ...inApp, from_project: 'other/secret' },
  ],
  ['a create without its destination', created],
  ['a create outside', created, { into: 'other' }],
  ['an owned route without its owner', byParameter],
  [
    'a search across the instance',
    { route: 'GET /gadgets', reach: 'mixed', params: { search: text() } },
    { search: 'x' },
  ],
])('refuses %s', async (_name, declared, params = {}) => {
  expect([(await call(declared, params)).text, sent()]).toEqual([expect.stringContaining('--allowed-projects'), []]);
});

test.each<[string, object, object?]>([
  ['an open route', { route: 'GET /gadgets', reach: 'open' }],
  ['a declared place that is inside', copied, { ...inApp, copy_from: 'platform/tools/cli' }],
  ['a create inside', created, { into: 'platform' }],
  ['an owner in a parameter', byParameter, { of: 'demo/app' }],
  [
    'a name that only looks like a place',
    { ...owned, params: { ...inProject, jira_project: text().namingNoPlace() } },
    { ...inApp, jira_project: 'OPS' },
  ],
])('lets through %s', async (_name, declared, params = {}) => {
  expect(await call(declared, params)).toMatchObject({ isError: false, data: { id: 1 } });
});

test('a mixed list keeps only the rows inside', async () => {
  gitlab.on('GET', '/gadgets', { json: [{ full_path: 'other' }, { full_path: 'platform' }, { id: 3 }] });
  const { data } = await call({ route: 'GET /gadgets', reach: 'mixed', list: 'gadgets' });
  expect(data.gadgets).toEqual([{ full_path: 'platform' }]);
});

test('declared secret fields are removed at any depth, also when all fields are asked for', async () => {
  const { text, data } = await call(
    { route: 'GET /gadgets', reach: 'open', secrets: ['pin'], show: ['id'] },
    { fields: ['*'] },
  );
  expect(data).toMatchObject({ id: 1, parts: [{}] });
  expect(text + JSON.stringify(data)).not.toMatch(/1234|5678/);
});
