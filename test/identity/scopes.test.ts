import { connect, httpWire, useGitLab, useServer, writes } from '../support/server.js';

const gitlab = useGitLab();
const SELF = '/personal_access_tokens/self';
const newIssue = { project_id: 'demo/app', title: 'Scoped' };
const lookUps = () => gitlab.requests.filter(({ path }) => path === SELF).length;

let issued = 0;
function tokenWith(...scopes: string[]) {
  const token = `scoped-token-${++issued}`;
  gitlab.state.tokens.push({ id: issued, token, user_id: 1, scopes });
  return token;
}
const writingTools = async ({ client }) =>
  (await client.listTools()).tools.filter((tool) => !tool.annotations.readOnlyHint);
const found = async ({ callTool }) =>
  (await callTool('gitlab_find_action', { query: 'create an issue', limit: 20 })).data.results.map(({ id }) => id);

describe.each(['meta', 'individual'] as const)('on the %s surface', (surface) => {
  const server = useServer(gitlab, { transport: 'http', surface });
  const callerWith = (...scopes: string[]) => connect(httpWire(server.url, tokenWith(...scopes)), { surface });

  it('offers each caller what its own token may do, and asks GitLab once for each', async () => {
    const [reader, writer] = [await callerWith('read_api'), await callerWith('api')];
    expect(await writingTools(reader)).toEqual([]);
    expect(await writingTools(writer)).not.toEqual([]);
    expect((await reader.client.listTools()).tools).not.toEqual([]);
    expect((await reader.call('issue.create', newIssue)).text).toMatch(/only the read_api scope/);
    expect(writes(gitlab)).toEqual([]);
    expect((await writer.call('issue.create', newIssue)).isError).toBe(false);
    expect(lookUps()).toBe(2);
  });

  it('refuses a token that cannot use the API', async () => {
    const caller = await callerWith('read_registry');
    const message = expect.stringMatching(/neither the api nor the read_api scope/);
    await expect(caller.client.listTools()).rejects.toMatchObject({ code: -40300, message });
    expect(await caller.call('branch.list', { project_id: 1 })).toMatchObject({ isError: true, text: message });
  });
});

describe('on the dynamic surface', () => {
  const server = useServer(gitlab, { transport: 'http' });
  const callerWith = (...scopes: string[]) => connect(httpWire(server.url, tokenWith(...scopes)));

  it('adds no request to the tool list or to a call, and passes on what GitLab says of the scope', async () => {
    const reader = await callerWith('read_api');
    await reader.client.listTools();
    await reader.call('branch.list', { project_id: 1 });
    expect((await reader.call('issue.create', newIssue)).text).toMatch(/Use a token with the scope api/);
    expect(gitlab.requests.map(({ method }) => method)).toEqual(['GET', 'POST']);
  });

  it("tells a read_api token that the dependency firewall's check needs api", async () => {
    const reader = await callerWith('read_api');
    const params = { project_id: 1, ecosystem: 'npm', name: 'left-pad', version: '1.0.0' };
    expect((await reader.call('project.dependency_firewall_evaluate', params)).text).toMatch(/takes it as a POST/);
    expect(gitlab.requests.filter(({ method }) => method === 'POST')).toEqual([]);
  });

  it('finds no writes for a read_api token, and from then on refuses them itself', async () => {
    const [reader, writer] = [await callerWith('read_api'), await callerWith('api')];
    expect(await found(reader)).not.toContain('issue.create');
    expect(await found(writer)).toContain('issue.create');
    expect(await writingTools(reader)).toHaveLength(1);
    expect(await writingTools(writer)).toHaveLength(1);
    expect((await reader.call('interactive.issue_create', { project_id: 1 })).text).toMatch(/only the read_api scope/);
  });

  it('refuses to search for a token that cannot use the API', async () => {
    const { text } = await (await callerWith('read_user')).callTool('gitlab_find_action', { query: 'issues' });
    expect(text).toMatch(/neither the api nor the read_api scope/);
  });

  it.each([
    ['answers 404', () => gitlab.on('GET', SELF, { status: 404, json: { error: '404 Not Found' } })],
    ['answers 502', () => gitlab.on('GET', SELF, { status: 502, html: '<h1>Bad gateway</h1>' })],
    ['never answers', () => gitlab.hold('GET', SELF)],
    ['names no scopes', () => gitlab.on('GET', SELF, { json: { scopes: null } })],
    ['describes a fine-grained token', () => gitlab.on('GET', SELF, { json: { scopes: ['granular'] } })],
  ])('hides nothing, and does not ask again, when GitLab %s', async (_case, arrange) => {
    arrange();
    const caller = await callerWith('api');
    for (const ids of await Promise.all([found(caller), found(caller)])) expect(ids).toContain('issue.create');
    await found(caller);
    expect(lookUps()).toBe(1);
  });
});

describe('with --ignore-scopes', () => {
  const setup = () => ({ surface: 'meta' as const, args: ['--ignore-scopes'], token: gitlab.tokens.readOnly });
  const server = useServer(gitlab, setup);

  it('offers writes to any token, and asks GitLab nothing', async () => {
    expect(await writingTools(server)).not.toEqual([]);
    expect(gitlab.requests).toEqual([]);
  });
});
