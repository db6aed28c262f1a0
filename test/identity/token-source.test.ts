import { ActionError } from 'nestjs-gitlab-mcp';
import { startInProcess } from '../support/in-process.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const project_id = 1;
const STALE = 'glpat-no-longer-good';

let source: { current(): Promise<string>; renew(rejected: string): Promise<string> };
let rejected: string[];
let server: Awaited<ReturnType<typeof startInProcess>>;

function give(current: () => string, renewed = current) {
  rejected = [];
  source = { current: async () => current(), renew: async (token) => (rejected.push(token), renewed()) };
}

const sent = (path: RegExp) =>
  gitlab.requests.filter((request) => path.test(request.path)).map(({ headers }) => headers.authorization?.slice(7));

beforeAll(async () => {
  const caller = {
    id: 'someone',
    token: '',
    source: { current: () => source.current(), renew: (token) => source.renew(token) },
  };
  server = await startInProcess({ url: gitlab.url, token: caller as any });
});
afterAll(() => server.close());

test("the token's scopes are looked up with the source's token", async () => {
  give(() => gitlab.token);
  await server.client.listTools();
  await server.callTool('gitlab_find_action', { query: 'create issue' });
  expect(sent(/personal_access_tokens/)).toEqual([gitlab.token]);
});

test('a wait uses a token that changed while it ran', async () => {
  let token = gitlab.token;
  give(() => token);
  const next = () => ((token = gitlab.tokens.otherUser), { json: { id: 7, status: 'running' } });
  gitlab.on('GET', '/projects/1/pipelines/7', { json: { id: 7, status: 'success' } });
  gitlab.on('GET', '/projects/1/pipelines/7', next, { times: 1 });
  const { isError } = await server.fastForward(server.call('pipeline.wait', { project_id, pipeline_id: 7 }));
  expect(isError).toBe(false);
  expect(sent(/pipelines\/7$/)).toEqual([gitlab.token, gitlab.tokens.otherUser]);
});

test('after a 401 a write is sent again with the renewed token, and acts once', async () => {
  give(
    () => STALE,
    () => gitlab.token,
  );
  const { data } = await server.call('issue.create', { project_id, title: `Holds ${gitlab.token}` });
  expect(data.title).toBe('Holds [REDACTED]');
  expect(rejected).toEqual([STALE]);
  expect(writes(gitlab).map(({ headers }) => headers.authorization)).toEqual([
    `Bearer ${STALE}`,
    `Bearer ${gitlab.token}`,
  ]);
});

test.each([
  ['the same token is not tried again', STALE, [STALE]],
  ['a second 401 is final', 'glpat-no-better', [STALE, 'glpat-no-better']],
])('%s', async (_name, renewed, expected) => {
  give(
    () => STALE,
    () => renewed,
  );
  expect((await server.call('user.current')).text).toContain('401');
  expect(sent(/^\/user$/)).toEqual(expected);
  expect(rejected).toEqual([STALE]);
});

test("the caller reads the source's error", async () => {
  give(() => {
    throw new ActionError('refused', 'Sign in again.');
  });
  expect(await server.call('user.current')).toMatchObject({ isError: true, text: 'Sign in again.' });
});

test('a wait ends on time while the source hangs', async () => {
  source = { ...source, current: () => new Promise(() => undefined) };
  const wait = server.call('pipeline.wait', { project_id, pipeline_id: 7, timeout_seconds: 5 });
  await server.fastForward(wait);
  expect(sent(/pipelines/)).toEqual([]);
});
