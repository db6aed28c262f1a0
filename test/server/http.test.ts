import { launchHttp } from '../support/process.js';
import { useGitLab, writes } from '../support/server.js';
import { cancel, execute, initialize, modern, rpc, send } from '../support/wire.js';

const gitlab = useGitLab();
const upload = { project_id: 1, filename: 'a.txt', content_base64: 'aGk=' };
const wait = (id, token?) =>
  execute(id, 'pipeline.wait', { project_id: 1, pipeline_id: 41559, fail_on_error: false }, token);
const wizard = (id) => execute(id, 'interactive.release_create', { project_id: 1 }, 'w');
const holdPoll = () => gitlab.hold('GET', '/projects/1/pipelines/*');
const isQuestion = ({ method }) => method === 'elicitation/create';
const answer = ({ requestState, inputRequests }, content) => ({
  requestState,
  inputResponses: { [Object.keys(inputRequests)[0]]: { action: 'accept', content } },
});

function useHttp(...args: string[]) {
  const server: any = {
    post: (body, headers?, token = gitlab.token) => send(server.url, token, body, headers),
    /** A 2025-era client that has initialized. */
    async session(token = gitlab.token) {
      const id = (await server.post(initialize(), {}, token)).headers['mcp-session-id'];
      const request = (body, method?) => send(server.url, token, body, { 'mcp-session-id': id }, method);
      return { id, post: request, get: () => request(undefined, 'GET'), end: () => request(undefined, 'DELETE') };
    },
  };
  beforeAll(async () => void Object.assign(server, await launchHttp(args, { GITLAB_URL: gitlab.url })));
  afterAll(() => server.stop());
  return server;
}

describe('default HTTP', () => {
  const server = useHttp('--public-url=https://mcp.example.com/mcp', '--trusted-origins=https://app.example.com');

  it('has /health, needs a token elsewhere, and answers GET with 405', async () => {
    const health = await send(new URL('/health', server.url).href, undefined, undefined, {}, 'GET');
    expect(await health.ended).toMatchObject([{ status: 'ok' }]);
    const anonymous = await send(server.url, undefined, rpc(1, 'ping'));
    expect([anonymous.status, (await anonymous.ended)[0].error.message]).toEqual([
      401,
      expect.stringContaining('Authorization: Bearer'),
    ]);
    expect((await (await server.session()).get()).status).toBe(405);
  });

  it.each(['/', '/mcp', '/mcp/'])("serves %s with the caller's own token, and without a session id", async (path) => {
    const reply = await send(
      new URL(path, server.url).href,
      'glpat-loses',
      execute(1, 'branch.list', { project_id: 1 }),
      { 'private-token': gitlab.tokens.otherUser },
    );
    expect((await reply.ended)[0].result.structuredContent.branches).toHaveLength(20);
    expect(gitlab.requests[0].headers.authorization).toBe(`Bearer ${gitlab.tokens.otherUser}`);
  });

  it('sends the headers of a quiet call at once, and tells proxies not to buffer', async () => {
    const poll = holdPoll();
    const reply = await server.post(wait(1), { accept: '*/*' });
    expect(reply.headers).toMatchObject({
      'content-type': 'text/event-stream',
      'x-accel-buffering': 'no',
      'cache-control': 'no-cache, no-transform',
    });
    poll.release();
    expect(await reply.ended).toMatchObject([{ id: 1, result: {} }]);
  });

  it.each([
    [{ host: 'evil.example' }, 403],
    [{ origin: 'https://evil.example' }, 403],
    [{ origin: 'http://app.example.com' }, 403],
    [{ host: 'mcp.example.com', origin: 'https://app.example.com' }, 200],
    [{ 'content-type': 'text/plain' }, 415],
    [{ 'mcp-protocol-version': '1999-01-01' }, 400],
  ])('answers %j with %i', async (headers, status) => {
    const reply = await server.post(rpc(1, 'ping'), headers);
    expect(reply.status).toBe(status);
    expect(reply.headers['access-control-allow-origin']).toBe(status === 200 ? 'https://app.example.com' : undefined);
  });

  it('refuses a caller who names another GitLab, and keeps its token from ours', async () => {
    const list = (url) => server.post(execute(1, 'branch.list', { project_id: 1 }), { 'gitlab-url': url });
    const other = await list(`${gitlab.url}/other`);
    expect([other.status, (await other.ended)[0].error.message, gitlab.requests]).toEqual([
      403,
      expect.stringContaining('GITLAB-URL'),
      [],
    ]);
    expect((await (await list(`${gitlab.url}/api/v4/`)).ended)[0].result.structuredContent.branches).toHaveLength(20);
  });

  it('takes a 2 MB argument, and refuses what is too large, too deep or malformed', async () => {
    const sized = (length) => execute(1, 'project.upload', { ...upload, content_base64: 'A'.repeat(length) });
    expect((await (await server.post(sized(2_000_000))).ended)[0].result.isError).toBeUndefined();
    const refusals = [
      await server.post(sized(5_000_000), { connection: 'keep-alive' }),
      await server.post(sized(5_000_000), { connection: 'keep-alive', 'transfer-encoding': 'chunked' }),
      await server.post(`${'['.repeat(10_000)}${']'.repeat(10_000)}`),
      await server.post('{"jsonrpc"'),
      await server.post({ hello: 1 }),
    ];
    const answers = await Promise.all(
      refusals.map(async ({ status, next }) => [status, (await next(() => true)).error.code]),
    );
    expect(answers).toEqual([
      [413, -32000],
      [413, -32000],
      [400, -32600],
      [400, -32700],
      [400, -32600],
    ]);
  });

  it('answers a batch', async () => {
    const messages = await (
      await server.post([rpc('a', 'ping'), cancel(9), execute('b', 'project.upload', upload, 0)])
    ).ended;
    expect(messages.map(({ id, params }) => id ?? params.progressToken)).toEqual(['a', 0, 'b']);
  });

  it('holds 2026-07-28 requests to their headers', async () => {
    const [call, headers] = modern(execute(1, 'branch.list', { project_id: 1 }));
    expect((await server.post(call, { ...headers, 'mcp-name': 'gitlab_find_action' })).status).toBe(400);
    expect((await server.post(call, { 'mcp-protocol-version': '2026-07-28' })).status).toBe(400);
    for (const other of [
      rpc(1, 'resources/read', { uri: 'gitlab://groups' }),
      rpc(1, 'prompts/get', { name: 'my_issues' }),
    ]) {
      const [message, own] = modern(other);
      expect((await server.post(message, { ...own, 'mcp-name': 'another' })).status).toBe(400);
    }
    expect((await server.post(...modern(rpc(1, 'roots/list')))).status).toBe(404);
    expect(gitlab.requests).toEqual([]);
  });

  it.each(['2025', '2026'])('stops a %s call when its stream closes', async (era) => {
    const poll = holdPoll();
    const reply =
      era === '2026' ? await server.post(...modern(wait(1, 'w'))) : await (await server.session()).post(wait(1, 'w'));
    await poll.arrived;
    reply.disconnect();
    await expect(poll.aborted).resolves.toBeUndefined();
  });

  it('cancels only the call of the same caller, session and id', async () => {
    const [mine, myOther, theirs] = [
      await server.session(),
      await server.session(),
      await server.session(gitlab.tokens.otherUser),
    ];
    const calls = [];
    for (const [index, session] of [mine, myOther, theirs].entries()) {
      const poll = holdPoll();
      calls.push({ poll, reply: await session.post(wait(2, index)) });
      await poll.arrived;
    }
    await server.post(cancel(2));
    await server.post(cancel(2), { 'mcp-session-id': myOther.id }, gitlab.tokens.otherUser);
    await theirs.post(cancel('2'));
    expect((await mine.post(cancel(2))).status).toBe(202);
    await calls[0].poll.aborted;
    for (const { poll } of calls) poll.release();
    const seen = await Promise.all(
      calls.map(async ({ reply }) =>
        (await reply.ended).map(({ id, params }) => id ?? `frame ${params.progressToken}`),
      ),
    );
    expect(seen).toEqual([['frame 0'], ['frame 1', 2], ['frame 2', 2]]);
  });

  it('gives each of two POSTs with the same id its own answer', async () => {
    const session = await server.session();
    const poll = holdPoll();
    const slow = await session.post(wait(1));
    expect(await (await session.post(rpc(1, 'ping'))).ended).toEqual([{ jsonrpc: '2.0', id: 1, result: {} }]);
    poll.release();
    expect((await slow.ended)[0].result.structuredContent.final_status).toBe('failed');
  });

  it('takes null in a form for a field left empty', async () => {
    const session = await server.session();
    const call = await session.post(wizard(1));
    const forms = [{ tag_name: 'v1.1.0', name: null }, { description: null }, { confirmed: true }];
    for (const [index, content] of forms.entries()) {
      const { id } = await call.next((message) => message === call.messages.filter(isQuestion)[index]);
      await session.post({ jsonrpc: '2.0', id, result: { action: 'accept', content } });
    }
    await call.ended;
    expect(writes(gitlab).map(({ body }) => body)).toEqual([{ tag_name: 'v1.1.0' }]);
  });

  it('lets only its caller answer a question', async () => {
    const session = await server.session();
    const reply = await session.post(wizard(1));
    const { id } = await reply.next(isQuestion);
    await server.post(
      { jsonrpc: '2.0', id, result: { action: 'accept', content: { tag_name: 'v1.1.0' } } },
      { 'mcp-session-id': session.id },
      gitlab.tokens.otherUser,
    );
    await session.post({ jsonrpc: '2.0', id, result: { action: 'decline' } });
    expect((await reply.ended).at(-1).result.content[0].text).toMatch(
      /^The user declined to give tag_name\. Nothing was created/,
    );
  });

  describe('the rounds of a 2026-07-28 wizard', () => {
    const round = async (extra, token?, call = wizard(1)) =>
      (await (await server.post(...modern(call, extra), token)).ended).at(-1).result;
    const summary = async () => round(answer(await round(answer(await round({}), { tag_name: 'v1.1.0' })), {}));

    it('create once, however often the last one is sent', async () => {
      const last = answer(await summary(), { confirmed: true });
      const results = await Promise.all([round(last), round(last), round(last)]);
      expect(results.filter(({ isError }) => isError).map(({ content }) => content[0].text)).toEqual(
        Array(2).fill(expect.stringContaining('already used')),
      );
      expect(writes(gitlab)).toHaveLength(1);
    });

    it('start afresh for another caller or other arguments, and refuse forged state', async () => {
      const last = answer(await summary(), { confirmed: true });
      const otherProject = execute(1, 'interactive.release_create', { project_id: 2 });
      for (const result of [await round(last, gitlab.tokens.otherUser), await round(last, undefined, otherProject)]) {
        expect(Object.keys(result.inputRequests)).toEqual(['tag_name+name']);
      }
      const forged = modern(wizard(1), { ...last, requestState: last.requestState.replace('v1.e', 'v1.f') });
      expect(await (await server.post(...forged)).ended).toMatchObject([
        { error: { code: -32602, message: expect.stringContaining('not signed by this server') } },
      ]);
      expect(writes(gitlab)).toEqual([]);
    });

    it('take no answer to a question that was not asked', async () => {
      const first = answer(await round({}), { tag_name: 'v1.1.0' });
      Object.assign(first.inputResponses, {
        description: { action: 'decline' },
        confirmed: { action: 'accept', content: { confirmed: true } },
      });
      expect(Object.keys((await round(first)).inputRequests)).toEqual(['description']);
    });
  });
});

it('carries a wizard across a restart with a signing key, yet asks again before a replayed yes could create twice', async () => {
  const start = () => launchHttp([], { GITLAB_URL: gitlab.url, GITLAB_MCP_SIGNING_KEY: 'k'.repeat(32) });
  let server = await start();
  const restart = async () => (await server.stop(), void (server = await start()));
  const round = async (extra) =>
    (await (await send(server.url, gitlab.token, ...modern(wizard(1), extra))).ended).at(-1).result;

  const second = await round(answer(await round({}), { tag_name: 'v1.1.0' }));
  await restart();
  const last = answer(await round(answer(second, {})), { confirmed: true });
  expect((await round(last)).structuredContent.tag_name).toBe('v1.1.0');
  await restart();
  const again = await round(last);
  expect(again.inputRequests.confirmed.params.message).toContain('The server has restarted');
  expect((await round(answer(again, { confirmed: false }))).content[0].text).toContain('Nothing was created');
  await server.stop();
  expect(writes(gitlab)).toHaveLength(1);
});

describe('--json-response, stateless', () => {
  const server = useHttp('--json-response');

  it('warns once, drops frames, and refuses a 2025-era wizard at once', async () => {
    const session = await server.session();
    const reply = await session.post(execute(1, 'project.upload', upload, 'u'));
    expect([reply.headers['content-type'], await reply.ended]).toMatchObject([
      'application/json',
      [{ id: 1, result: {} }],
    ]);
    expect((await session.get()).status).toBe(405);
    expect((await (await session.post(wizard(2))).ended)[0].result.content[0].text).toMatch(
      /nothing can carry a question.*release\.create/,
    );
    expect(server.stderr.filter((line) => line.includes('"warn"'))).toEqual([
      expect.stringContaining('--json-response'),
    ]);
  });
});

describe('--json-response with sessions', () => {
  const server = useHttp('--json-response', '--stateless=false', '--max-sessions=50');

  it('sends frames on the GET stream, and the result once the client has them', async () => {
    const session = await server.session();
    const stream = await session.get();
    const reply = session.post(execute(1, 'project.upload', upload, 'u'));
    const ping = await stream.next(({ method }) => method === 'ping');
    expect(stream.frames()).toEqual([
      { progressToken: 'u', progress: 2, total: 2, message: 'Read 2 bytes, uploading to GitLab' },
    ]);
    await session.post({ jsonrpc: '2.0', id: ping.id, result: {} });
    expect(await (await reply).ended).toMatchObject([{ id: 1, result: {} }]);
    await session.end();
    expect(await stream.ended).toHaveLength(2);
  });

  it('knows no session that is unknown, ended or another caller’s', async () => {
    const [ended, theirs] = [await server.session(), await server.session(gitlab.tokens.otherUser)];
    await ended.end();
    for (const id of ['unknown', ended.id, theirs.id])
      expect((await server.post(rpc(1, 'ping'), { 'mcp-session-id': id })).status).toBe(404);
    expect((await server.post(rpc(1, 'ping'))).status).toBe(400);
  });

  it('keeps room for others when one caller opens sessions and vanishes', async () => {
    const theirs = await server.session(gitlab.tokens.otherUser);
    for (let n = 0; n < 100; n++) expect((await server.session()).id).toEqual(expect.any(String));
    expect((await theirs.post(rpc(1, 'ping'))).status).toBe(200);
  });
});

describe('SSE with sessions', () => {
  const server = useHttp('--stateless=false');

  it('takes a dropped stream for no cancel, and the end of the session for one', async () => {
    const session = await server.session();
    const second = gitlab.hold('GET', '/projects/1/pipelines/*', { skip: 1 });
    (
      await session.post(execute(1, 'pipeline.wait', { project_id: 1, pipeline_id: 41558, interval_seconds: 1 }, 'w'))
    ).disconnect();
    await second.arrived;
    await session.end();
    await expect(second.aborted).resolves.toBeUndefined();
  });
});
