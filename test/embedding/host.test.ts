import { once } from 'node:events';
import { jest } from '@jest/globals';
import { ForbiddenException } from '@nestjs/common';
import { HttpEndpoint } from '../../src/adapters/mcp/http/http-endpoint.js';
import { ANSWERS } from '../support/issue-wizard.js';
import { useGitLab, writes } from '../support/server.js';
import { APPLICATION, signIn } from '../support/sign-in.js';
import { cancel, execute, initialize, modern, send } from '../support/wire.js';
import { ADAPTERS, startHost } from './host.js';

const gitlab = useGitLab();
const MB = 2 ** 20;

describe.each(Object.keys(ADAPTERS))('a host on %s', (platform) => {
  let host;
  const start = async (options = {}) => {
    const started = await startHost(platform, { gitlabUrl: gitlab.url, ...options });
    Object.assign(started.company.tokens, {
      ann: () => ({ id: 'ann', token: gitlab.token }),
      bob: () => ({ id: 'bob', token: gitlab.tokens.otherUser }),
      cy: () => ({ id: 'cy', token: gitlab.token }),
      nameless: () => ({ token: gitlab.token }),
      barred: () => Promise.reject(new ForbiddenException('Link your GitLab account first.')),
    });
    return started;
  };
  const post = (user, message, headers = {}, url = host.url) =>
    send(url, undefined, message, { 'x-user': user, ...headers });
  const call = async (user, action, params = {}) =>
    (await (await post(user, execute(1, action, params))).ended).at(-1).result;
  const firstFrame = (reply) => reply.next(({ method }) => method === 'notifications/progress');

  beforeAll(async () => void (host = await start()));
  beforeEach(() => (host.company.filtered.length = host.company.records.length = 0));
  afterAll(() => host.app.close());

  it('serves both eras under the global prefix, with no message touched by its pipe, interceptor or filter', async () => {
    const message = execute(1, 'host.measure', { text: 'abc' });
    for (const [body, headers] of [[message], modern(message)]) {
      const reply = await post('ann', body, headers);
      expect(await reply.ended).toMatchObject([{ id: 1, result: { structuredContent: { length: 3 } } }]);
    }
    expect(host.company.filtered).toEqual([]);
    expect((await post('ann', message, {}, `${host.origin}/mcp`)).status).toBe(404);
  });

  it('runs its guard first, and its filter writes the only reply', async () => {
    const reply = await post('', execute(1, 'branch.list', { project_id: 1 }));
    expect([reply.status, await reply.ended]).toEqual([401, [{ page: 401 }]]);
    expect([gitlab.requests, host.company.records]).toEqual([[], []]);
  });

  it("uses each caller's own GitLab token, whatever the request carries", async () => {
    for (const user of ['ann', 'bob'])
      await (
        await post(user, execute(1, 'branch.list', { project_id: 1 }), { authorization: 'Bearer own' })
      ).ended;
    expect(gitlab.requests.map(({ headers }) => headers.authorization)).toEqual([
      `Bearer ${gitlab.token}`,
      `Bearer ${gitlab.tokens.otherUser}`,
    ]);
  });

  it.each([
    ['stranger', 401, 'no GitLab credential'],
    ['barred', 403, 'Link your GitLab account first.'],
    ['nameless', 500, "in the server's log"],
  ])('turns away %s', async (user, status, message) => {
    const reply = await post(user, execute(1, 'branch.list', { project_id: 1 }), {
      authorization: `Bearer ${gitlab.token}`,
    });
    expect([reply.status, (await reply.ended)[0].error.message]).toEqual([status, expect.stringContaining(message)]);
  });

  it('gives overlapping calls their own user, and keeps apart two who share a token', async () => {
    const session = { 'mcp-session-id': (await post('ann', initialize())).headers['mcp-session-id'] };
    const replies = await Promise.all(
      ['ann', 'bob', 'cy'].map((user) => post(user, execute(2, 'host.whoami', {}, 'p'), session)),
    );
    await Promise.all(replies.map(firstFrame));
    await post('cy', cancel(2), session);
    await replies[2].ended;
    host.company.events.emit('go');
    const answers = await Promise.all(replies.map(({ ended }) => ended));
    expect(answers.map((messages) => messages.at(-1).result?.structuredContent)).toEqual([
      { user: 'ann' },
      { user: 'bob' },
      undefined,
    ]);
  });

  it('sends a frame through compression while the call runs, with the CORS headers of both', async () => {
    const headers = { 'accept-encoding': 'gzip', origin: 'http://localhost:3000' };
    const reply = await post('ann', execute(1, 'host.whoami', {}, 'p'), headers);
    expect(reply.headers['content-encoding']).toBeUndefined();
    await firstFrame(reply);
    host.company.events.emit('go');
    await reply.ended;
    expect(reply.headers).toMatchObject({
      'access-control-allow-origin': headers.origin,
      'access-control-allow-credentials': 'true',
      'access-control-expose-headers': expect.stringMatching(/X-Own.*Mcp-Session-Id/),
    });
    expect((await post('ann', {}, headers, `${host.origin}/api/v1/echo`)).headers['content-encoding']).toBe('gzip');
  });

  it('stops a call whose client leaves after a JSON POST', async () => {
    const [started, stopped] = ['started', 'stopped'].map((name) => once(host.company.events, name));
    const leave = new AbortController();
    const headers = { 'x-user': 'ann', 'content-type': 'application/json', accept: 'application/json' };
    const body = JSON.stringify(execute(1, 'host.whoami', {}));
    fetch(host.url, { method: 'POST', headers, body, signal: leave.signal }).catch(() => {});
    await started;
    leave.abort();
    await stopped;
    await call('ann', 'host.measure', { text: 'a' });
    expect(host.company.records[0]).toMatchObject({ action: 'host.whoami', outcome: 'cancelled' });
  });

  it("takes a 2 MB argument, and leaves the limit of the host's routes alone", async () => {
    const text = 'x'.repeat(2 * MB);
    expect((await call('ann', 'host.measure', { text })).structuredContent).toEqual({ length: text.length });
    const echo = (route, body) => post('ann', body, {}, `${host.origin}/api/v1/${route}`);
    expect(await (await echo('other/mcp', { a: 1 })).ended).toEqual([{ data: { a: 1 } }]);
    for (const route of ['echo', 'other/mcp'])
      expect((await echo(route, { text: text.slice(0, MB) })).status).toBe(413);
  });

  it('refuses a body that is over its limit, or not JSON', async () => {
    const small = await start({ maxRequestBodyBytes: '1KB' });
    const tooLarge = execute(1, 'host.measure', { text: 'x'.repeat(2000) });
    expect((await post('ann', tooLarge, {}, small.url)).status).toBe(413);
    expect((await post('ann', tooLarge, { 'transfer-encoding': 'chunked' }, small.url)).status).toBe(413);
    expect((await post('ann', '{"a":', {}, small.url)).status).toBe(400);
    await small.app.close();
  });

  it('lets a hook veto, and tells it of every ending', async () => {
    expect(await call('bob', 'tag.list', { project_id: 1 })).toEqual({
      isError: true,
      content: [{ type: 'text', text: 'Tags are for Ann.' }],
    });
    expect(gitlab.requests).toEqual([]);
    await call('ann', 'tag.list', { project_id: 1 });
    await call('ann', 'tag.list', { colour: 1 });
    await call('ann', 'tag.lost');
    expect(host.company.records.map(({ user, caller, action, outcome }) => [user, caller, action, outcome])).toEqual([
      ['bob', 'host:bob', 'tag.list', 'refused'],
      ['ann', 'host:ann', 'tag.list', 'ok'],
      ['ann', 'host:ann', 'tag.list', 'invalid'],
      ['ann', 'host:ann', undefined, 'invalid'],
    ]);
  });

  it("writes to the host's logger", async () => {
    const own = await start();
    await (
      await post('ann', execute(1, 'issue.create', { project_id: 1, title: 'A' }), {}, own.url)
    ).ended;
    expect(own.logged.at(-1)).toEqual([
      expect.objectContaining({ msg: 'audit', message: 'audit', caller: 'host:ann', action: 'issue.create' }),
      'GitLabMcp',
    ]);
    await own.app.close();
  });

  it('closes with streams open: a wait answers, other calls stop, and its own hooks run', async () => {
    const own = await start({ stateless: false, shutdownGrace: 0 });
    const session = { 'mcp-session-id': (await post('ann', initialize(), {}, own.url)).headers['mcp-session-id'] };
    // fetch keeps its connection alive, which must not hold the listener open.
    const standalone = await fetch(own.url, { headers: { 'x-user': 'ann', ...session } });
    const wait = execute(2, 'pipeline.wait', { project_id: 1, pipeline_id: 41558, interval_seconds: 60 }, 'w');
    const replies = [
      await post('ann', wait, session, own.url),
      await post('ann', execute(3, 'host.whoami', {}, 'p'), session, own.url),
    ];
    await Promise.all(replies.map(firstFrame));
    await own.app.close();
    const [waited, stopped] = await Promise.all(replies.map(async ({ ended }) => (await ended).at(-1).result));
    expect(waited.structuredContent.timed_out).toBe(true);
    expect(stopped.content[0].text).toContain('shutting down');
    expect([standalone.status, await standalone.text(), own.company.hasShutDown]).toEqual([200, '', true]);
  });

  it('closes while a credential is awaited: that request gets 503, and never runs', async () => {
    const own = await start();
    const { events, tokens } = own.company;
    tokens.slow = () => (events.emit('asked'), once(events, 'found').then(tokens.ann));
    const asked = once(events, 'asked');
    const replying = post('slow', execute(1, 'issue.create', { project_id: 1, title: 'Late' }), {}, own.url);
    await asked;
    await own.app.close();
    const reply = await replying;
    expect([reply.status, (await reply.ended)[0].error.message]).toEqual([
      503,
      expect.stringContaining('Nothing was done'),
    ]);
    events.emit('found');
    await call('ann', 'branch.list', { project_id: 1 });
    expect([own.company.records, gitlab.requests.map(({ method }) => method)]).toEqual([[], ['GET']]);
  });

  it("refuses a request that comes while the host's own shutdown hooks keep the listener open", async () => {
    const own = await start();
    await own.app.get(HttpEndpoint).beforeApplicationShutdown();
    expect((await post('ann', execute(1, 'branch.list', { project_id: 1 }), {}, own.url)).status).toBe(503);
    await own.app.close();
  });

  it('signs clients in at the root, past its prefix, guard, parsers and CORS', async () => {
    const publicUrl = 'https://mcp.example.com/api/mcp';
    const own = await start({ credential: undefined, ...APPLICATION, publicUrl });
    gitlab.state.oauth.applications[1].redirect_uri = 'https://mcp.example.com/oauth/callback';
    const challenge = (await post('ann', initialize(), {}, own.url)).headers['www-authenticate'];
    const { pathname } = new URL(/resource_metadata="(.*?)"/.exec(challenge)[1]);
    expect(await (await fetch(own.origin + pathname)).json()).toMatchObject({ resource: publicUrl });

    const client = await signIn(publicUrl, { via: () => own.origin });
    const { access_token } = (await client.refresh()).body;
    const reply = await post(
      'ann',
      execute(1, 'user.current', {}),
      { authorization: `Bearer ${access_token}` },
      own.url,
    );
    expect((await reply.ended)[0].result.structuredContent.username).toBe('demo');
    expect(own.company.records).toMatchObject([{ caller: 'user:1', user: 'ann' }]);
    expect(own.company.filtered).toEqual([]);

    // Any other path is still the application's.
    const { headers } = await fetch(`${own.origin}/oauth/its-own`);
    expect(headers.get('access-control-expose-headers')).toBe('X-Own');
    await own.app.close();
  });

  it('runs the rest of a wizard with the token that credential gives for its answers', async () => {
    const token = jest.fn().mockReturnValueOnce(gitlab.token).mockReturnValueOnce(gitlab.token);
    host.company.tokens.di = () => ({ id: 'di', token: token() ?? gitlab.tokens.otherUser });
    const session = { 'mcp-session-id': (await post('di', initialize())).headers['mcp-session-id'] };
    const reply = await post('di', execute(1, 'interactive.issue_create', { project_id: 1 }), session);
    for (const [index, content] of ANSWERS.entries()) {
      const { id } = await reply.next((message) => message === reply.messages[index]);
      await post('di', { jsonrpc: '2.0', id, result: { action: 'accept', content } }, session);
    }
    await reply.ended;
    expect(writes(gitlab).map(({ headers }) => headers.authorization)).toEqual([`Bearer ${gitlab.tokens.otherUser}`]);
  });
});
