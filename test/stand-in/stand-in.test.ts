import { createHash, randomBytes } from 'node:crypto';
import { type StandIn, startStandIn } from '../../src/stand-in/index.js';

let gitlab: StandIn;
beforeAll(async () => (gitlab = await startStandIn({ basePath: '/gitlab' })));
afterEach(() => gitlab.reset());
afterAll(() => gitlab.close());

function send(line: string, body?: any, { token = gitlab.token, signal }: any = {}) {
  const [method, path] = line.split(' ');
  const json = body?.constructor === Object;
  const headers = { authorization: `Bearer ${token}`, ...(json && { 'content-type': 'application/json' }) };
  return fetch(`${gitlab.url}/api/v4${path}`, { method, headers, signal, body: json ? JSON.stringify(body) : body });
}
const json = async (line: string, body?: any): Promise<any> => (await send(line, body)).json();
const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');
const FILE = '/projects/1/packages/generic/app/1.0/dir/app.bin';

test.each([
  ['GET /projects/demo%2Fnone', undefined, 404, '404 Project Not Found'],
  ['GET /projects/demo/app', undefined, 404, '404 Not Found'],
  ['GET /projects/1/repository/branches?serach=x', undefined, 400, 'serach is unknown'],
  ['POST /projects/1/issues', {}, 400, 'title is missing'],
  ['POST /projects', { name: 'App' }, 400, 'has already been taken'],
  ['POST /projects/1/releases', { tag_name: 'v1.0.0' }, 409, 'Release already exists'],
  ['POST /projects/1/releases', { tag_name: 'v9' }, 422, 'Ref is not specified'],
  ['POST /projects/1/merge_requests', { title: 't', source_branch: 'x', target_branch: 'main' }, 400, 'not exist'],
  ['PUT /projects/1/transfer', { namespace: 'demo' }, 400, 'already in this namespace'],
  ['POST /groups/20/transfer', { group_id: 21 }, 400, 'subgroup'],
  ['PUT /projects/1/packages/generic/a%20b/1/f', 'x', 400, 'package_name is invalid'],
  ['POST /projects/1/uploads', 'x', 400, 'file is missing'],
])('refuses %s %j', async (line, body, status, words) => {
  const response = await send(line, body);
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(words)]);
});

test('checks the token and its scope', async () => {
  const token = gitlab.tokens.readOnly;
  expect((await send('GET /user', undefined, { token: 'wrong' })).status).toBe(401);
  expect((await send('GET /user', undefined, { token })).status).toBe(200);
  expect((await send('POST /projects/1/issues', { title: 't' }, { token })).status).toBe(403);
});

test('pages branches by offset and by keyset', async () => {
  const last = await send('GET /projects/demo%2Fapp/repository/branches?page=3');
  expect(Object.fromEntries(last.headers)).toMatchObject({ 'x-total': '45', 'x-next-page': '', 'x-prev-page': '2' });
  expect(await last.json()).toHaveLength(5);
  const keyset = await send('GET /projects/1/repository/branches?pagination=keyset&per_page=1&page_token=develop');
  expect(keyset.headers.get('link')).toContain('page_token=feature%2Flogin');
});

test('a pipeline advances with each poll', async () => {
  const statuses = [];
  for (let i = 0; i < 4; i++) statuses.push((await json('GET /projects/1/pipelines/41557')).status);
  expect(statuses).toEqual(['pending', 'running', 'success', 'success']);
});

test.each([
  ['immediate', ['platform', 'platform', 'platform'], 0],
  ['queued', ['demo', 'demo', 'platform'], 0],
  ['failed', ['demo', 'demo', 'demo'], 1],
] as const)('a transfer that is %s', async (kind, namespaces, todos) => {
  gitlab.state.settings.transfer = kind;
  const first = await json('PUT /projects/1/transfer', { namespace: 'platform' });
  const seen = [first, await json('GET /projects/1'), await json('GET /projects/1')];
  expect(seen.map((project) => project.namespace.full_path)).toEqual(namespaces);
  expect(await json('GET /todos?action=transfer_failed&type=Project&project_id=1')).toHaveLength(todos);
});

test.each([0, 300_000])('stores an upload and a package file of %i bytes', async (size) => {
  const bytes = randomBytes(size);
  const form = new FormData();
  form.set('file', new Blob([bytes]), 'my café.png');
  expect(await json('POST /projects/1/uploads', form)).toMatchObject({ alt: 'my_café' });
  expect(gitlab.state.projects[0].uploads).toMatchObject([{ size, sha256: sha256(bytes) }]);

  expect(await json(`PUT ${FILE}?select=package_file`, bytes)).toMatchObject({ size, file_name: 'dir%2Fapp.bin' });
  const download = await send(`GET ${FILE}`);
  expect(download.headers.get('x-checksum-sha256')).toBe(sha256(bytes));
  expect(sha256(new Uint8Array(await download.arrayBuffer()))).toBe(sha256(bytes));
});

test('scripted replies are used up in order', async () => {
  gitlab.on('GET', '/user', { status: 502, html: '<p>' }, { times: 1 });
  gitlab.on('GET', '/user', { text: 'cut short', cutAfter: 3 }, { times: 1 });
  gitlab.on('GET', '/user', { reset: true }, { times: 1 });
  expect((await send('GET /user')).status).toBe(502);
  await expect((await send('GET /user')).text()).rejects.toThrow();
  await expect(send('GET /user')).rejects.toThrow();
  expect(await json('GET /user')).toMatchObject({ username: 'demo' });
});

test('a held write has no effect when the client leaves', async () => {
  const hold = gitlab.hold('POST', '/projects/:id/issues');
  const client = new AbortController();
  const reply = send('POST /projects/1/issues', { title: 't' }, client).catch(() => 'left');
  expect(await hold.arrived).toMatchObject({ body: { title: 't' } });
  client.abort();
  await Promise.all([hold.aborted, reply]);
  expect(gitlab.requests).toMatchObject([{ path: '/projects/1/issues', aborted: true }]);
  expect(gitlab.state.projects[0].issues).toEqual([]);
});

test('holds an upload and a download at an exact byte', async () => {
  const up = gitlab.hold('PUT', FILE, { afterBytes: 1000 });
  const put = send(`PUT ${FILE}`, randomBytes(200_000));
  expect((await up.arrived).size).toBe(1000);
  up.release();
  expect((await put).status).toBe(201);

  const down = gitlab.hold('GET', FILE, { afterBytes: 10 });
  const reader = (await send(`GET ${FILE}`)).body!.getReader();
  expect((await reader.read()).value).toHaveLength(10);
  await reader.cancel();
  await down.aborted;
});
