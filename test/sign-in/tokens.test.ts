// Our tokens, and GitLab's behind them.
import { generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { jest } from '@jest/globals';
import { Store } from 'nestjs-gitlab-mcp';
import { accept, initialized, post, startCall, textOf } from '../support/by-hand.js';
import { ANSWERS, confirm, startWizard, upToSummary } from '../support/issue-wizard.js';
import { useGitLab, writes } from '../support/server.js';
import { newClient, signIn } from '../support/sign-in.js';
import { execute, modern, rpc, send } from '../support/wire.js';
import { call, DAY, exchangesAt, HOUR, MINUTE, pairsAt, ping, startBroker, statusOf, useBroker } from './setup.js';

const gitlab = useGitLab();
const broker = useBroker(gitlab);
afterEach(() => void jest.restoreAllMocks());

const challenge = (error = '') =>
  `Bearer ${error && `error="${error}", `}resource_metadata="${broker.origin}/.well-known/oauth-protected-resource/mcp", scope="api"`;
const apiWrites = () => writes(gitlab).filter(({ api }) => api);

async function withCode(setup = {}) {
  const client = await newClient(broker.url, setup);
  return { client, answer: await client.browser.approve(client.authorizationUrl) };
}

describe('a request', () => {
  it.each([
    ['no token', () => ping({ url: broker.url }), ''],
    ['our token in PRIVATE-TOKEN', ({ token }) => ping({ url: broker.url }, { 'PRIVATE-TOKEN': token }), ''],
    ['our token in the query', ({ token }) => ping({ url: `${broker.url}?access_token=${token}` }), ''],
    ['a personal token', () => ping({ url: broker.url, token: gitlab.token }), 'invalid_token'],
    [
      "GitLab's token for our application",
      () => ping({ url: broker.url, token: pairsAt(gitlab)[0].token }),
      'invalid_token',
    ],
    ['our refresh token', ({ tokens }) => ping({ url: broker.url, token: tokens.refresh_token }), 'invalid_token'],
    ['a token that is an hour old', (client) => ((broker.clock.ahead += HOUR), ping(client)), 'invalid_token'],
  ])('with %s is challenged, and GitLab hears nothing of it', async (_case, request, error) => {
    const client = await signIn(broker.url);
    gitlab.requests.length = 0;
    const { status, headers } = await request(client);
    expect([status, headers['www-authenticate'], gitlab.requests]).toEqual([401, challenge(error), []]);
  });

  it("runs as the GitLab user, and neither side sees the other's tokens", async () => {
    gitlab.state.oauth.user_id = 2;
    const client = await signIn(broker.url);
    const [{ token, refresh_token }] = pairsAt(gitlab);
    const result = await call(client, 'issue.create', { project_id: 1, title: `Holds ${token}` });
    expect(result.structuredContent.title).toBe('Holds [REDACTED]');
    expect(apiWrites()[0].headers.authorization).toBe(`Bearer ${token}`);
    expect(broker.logged).toContainEqual(expect.objectContaining({ message: 'audit', caller: 'user:2' }));
    expect(JSON.stringify(gitlab.requests)).not.toContain(client.token);

    const readable = JSON.stringify([[...broker.store.written], broker.logged]);
    for (const secret of [token, refresh_token]) expect(readable + client.browser.seen.join()).not.toContain(secret);
    for (const secret of [client.token, client.tokens.refresh_token]) expect(readable).not.toContain(secret);
  });

  it('gets 503 while the store is down, as a refresh does, and nobody is signed out', async () => {
    const client = await signIn(broker.url);
    broker.store.isDown = true;
    const { status, headers } = await ping(client);
    expect([status, headers['retry-after'], headers['www-authenticate']]).toEqual([503, '5', undefined]);
    expect(await client.refresh()).toMatchObject({ status: 503, body: { error: 'temporarily_unavailable' } });
    expect((await client.browser.fetch(client.authorizationUrl)).status).toBe(503);
    broker.store.isDown = false;
    expect([await statusOf(client), (await client.refresh()).status]).toEqual([200, 200]);
  });
});

describe('a code', () => {
  it.each([
    // CVE-2025-4144
    ['no verifier', { code_verifier: undefined }, 'invalid_grant'],
    ['another verifier', { code_verifier: 'x'.repeat(43) }, 'invalid_grant'],
    ['another redirect URI', { redirect_uri: 'https://client.example/other' }, 'invalid_grant'],
    // CVE-2025-69196
    ['another resource', { resource: 'https://other.example/mcp' }, 'invalid_target'],
  ])('is refused with %s', async (_case, changes, error) => {
    const { client, answer } = await withCode();
    expect((await client.redeem(answer, changes)).body.error).toBe(error);
  });

  it("is refused for another client, without the client's secret, and after a minute", async () => {
    const { client, answer } = await withCode({ metadata: { token_endpoint_auth_method: 'client_secret_post' } });
    const other = { client_id: (await newClient(broker.url)).id, client_secret: undefined };
    expect((await client.redeem(answer, other)).body.error).toBe('invalid_grant');
    expect((await client.redeem(answer, { client_secret: undefined })).body.error).toBe('invalid_client');
    broker.clock.ahead += MINUTE;
    expect((await client.redeem(answer)).body.error).toBe('invalid_grant');
  });

  it.each(['in turn', 'at once'])('that is spent twice %s ends its grant', async (how) => {
    const { client, answer } = await withCode();
    const first = client.redeem(answer);
    if (how === 'in turn') expect((await first).status).toBe(200);
    const replies = await Promise.all([first, client.redeem(answer)]);
    expect(replies.map(({ status }) => status)).toContain(400);
    expect([await statusOf(client), pairsAt(gitlab)]).toEqual([401, []]);
  });

  it('is good for the resource in capitals or with a final slash', async () => {
    const client = await signIn(broker.url, { params: { resource: `${broker.url.replace('http', 'HTTP')}/` } });
    expect([await statusOf(client), (await client.refresh()).status, await statusOf(client)]).toEqual([200, 200, 200]);
  });
});

describe('our refresh token', () => {
  it('is replaced, and gives those who bring it at once or within 30 s the same answer', async () => {
    const client = await signIn(broker.url);
    const spent = client.tokens.refresh_token;
    const replies = await Promise.all(Array.from({ length: 5 }, () => client.refresh(spent)));
    broker.clock.ahead += 20_000;
    replies.push(await client.refresh(spent));
    expect(new Set(replies.map(({ status, text }) => status + text)).size).toBe(1);
    expect(client.tokens.refresh_token).not.toBe(spent);
    expect([await statusOf(client), (await client.refresh()).status]).toEqual([200, 200]);

    const other = await newClient(broker.url);
    expect((await other.refresh(spent)).body.error).toBe('invalid_grant');
  });

  it('ends its grant if it comes again later', async () => {
    const client = await signIn(broker.url);
    const spent = client.tokens.refresh_token;
    await client.refresh();
    broker.clock.ahead += 30_000;
    expect((await client.refresh(spent)).body.error).toBe('invalid_grant');
    expect([await statusOf(client), (await client.refresh()).status, pairsAt(gitlab)]).toEqual([401, 400, []]);
  });

  it('is still good after a refresh whose new tokens could not be stored', async () => {
    const client = await signIn(broker.url);
    broker.store.isFull = true;
    expect((await client.refresh()).status).toBe(503);
    broker.store.isFull = false;
    expect([(await client.refresh()).status, await statusOf(client)]).toEqual([200, 200]);
  });

  it('keeps a sign-in that is used once in 30 days, and no other', async () => {
    const client = await signIn(broker.url);
    for (let month = 0; month < 2; month++) {
      broker.clock.ahead += 29 * DAY;
      await client.refresh();
      expect((await call(client)).structuredContent.username).toBe('demo');
    }
    broker.clock.ahead += 30 * DAY;
    expect((await client.refresh()).body.error).toBe('invalid_grant');
  });

  it('cannot widen the scope, or be used without end', async () => {
    const client = await signIn(broker.url, { params: { scope: 'read_api' } });
    expect((await client.refresh(undefined, { scope: 'api' })).body.error).toBe('invalid_scope');
    const statuses = [];
    for (let count = 0; count < 31; count++) statuses.push((await client.refresh()).status);
    expect(statuses).toEqual([...Array(30).fill(200), 429]);
    broker.clock.ahead += MINUTE;
    expect((await client.refresh()).status).toBe(200);
  });
});

describe("a client's signed proof", () => {
  async function clientWithKey(lifeSeconds: number) {
    const { privateKey, publicKey } = generateKeyPairSync('ed25519');
    const keys = [publicKey.export({ format: 'jwk' })];
    const client = await newClient(broker.url, {
      metadata: { token_endpoint_auth_method: 'private_key_jwt', jwks: { keys } },
      credentials() {
        const exp = Math.floor(Date.now() / 1000) + lifeSeconds;
        const signed = [
          { alg: 'EdDSA' },
          { iss: client.id, sub: client.id, aud: broker.origin, jti: randomUUID(), exp },
        ]
          .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
          .join('.');
        return {
          client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
          client_assertion: `${signed}.${sign(null, Buffer.from(signed), privateKey).toString('base64url')}`,
        };
      },
    });
    return client;
  }

  it('is neither taken nor stored if it would last for hours', async () => {
    const client = await clientWithKey(2 * 3600);
    const before = broker.store.written.size;
    expect((await client.refresh('any')).body.error_description).toBe('client_assertion must expire within an hour');
    expect(broker.store.written.size).toBe(before);
  });

  it('is stored only so often for one sender', async () => {
    const client = await clientWithKey(3600);
    jest.spyOn(Date, 'now').mockReturnValue(Date.now());
    const before = broker.store.written.size;
    const errors = [];
    while (errors.length < 301) errors.push((await client.refresh('any')).body.error);
    expect(errors).toEqual([...Array(300).fill('invalid_grant'), 'temporarily_unavailable']);
    expect(broker.store.written.size).toBe(before + 300);
  });
});

describe('revoking', () => {
  it.each(['access_token', 'refresh_token'])("our %s ends both, and GitLab's pair", async (kind) => {
    const client = await signIn(broker.url);
    await (await newClient(broker.url)).revoke(client.tokens[kind]);
    expect(await statusOf(client)).toBe(200);
    expect((await client.revoke(client.tokens[kind])).status).toBe(200);
    expect([await statusOf(client), (await client.refresh()).status, pairsAt(gitlab)]).toEqual([401, 400, []]);
  });

  it('during a refresh at GitLab revokes the new pair', async () => {
    const client = await signIn(broker.url);
    pairsAt(gitlab)[0].expires_in = 0;
    const refresh = gitlab.hold('POST', '/oauth/token');
    const running = call(client);
    await refresh.arrived;
    const locking = jest.spyOn(broker.store, 'tryLock');
    const revoked = client.revoke(client.token!);
    while (locking.mock.calls.length === 0) await new Promise(setImmediate);
    refresh.release();
    await Promise.all([running, revoked]);
    expect([exchangesAt(gitlab), pairsAt(gitlab), await statusOf(client)]).toEqual([2, [], 401]);
  });

  it('that the store broke off can be sent again', async () => {
    const client = await signIn(broker.url);
    jest.spyOn(broker.store, 'tryLock').mockRejectedValueOnce(new Error('The store is down.'));
    expect((await client.revoke(client.tokens.refresh_token)).status).toBe(503);
    expect((await client.revoke(client.tokens.refresh_token)).status).toBe(200);
    expect([await statusOf(client), pairsAt(gitlab)]).toEqual([401, []]);
  });

  it("leaves the user's other sign-ins alone, as signing in again does", async () => {
    const first = await signIn(broker.url);
    const { token, tokens } = first;
    await first.redeem(await first.browser.approve(first.authorizationUrl));
    const third = await signIn(broker.url);
    await third.revoke(third.token!);
    for (const each of [first, { url: broker.url, token }]) expect((await call(each)).isError).toBeUndefined();
    expect([(await first.refresh(tokens.refresh_token)).status, pairsAt(gitlab).length]).toEqual([200, 2]);
  });

  it('at GitLab ends ours at the next call', async () => {
    const client = await signIn(broker.url);
    gitlab.state.tokens.pop();
    expect(textOf(await call(client))).toBe('This sign-in has ended. Sign in again.');
    expect([await statusOf(client), (await client.refresh()).body.error]).toEqual([401, 'invalid_grant']);
  });
});

describe("GitLab's token", () => {
  async function signedInAgo(ms: number) {
    const client = await signIn(broker.url);
    broker.clock.ahead += ms;
    await client.refresh();
    gitlab.requests.length = 0;
    return client;
  }

  it('is refreshed once, before it expires, for calls that come at once', async () => {
    const client = await signedInAgo(2 * HOUR - 30_000);
    const results = await Promise.all(Array.from({ length: 10 }, () => call(client)));
    expect(results.map(({ structuredContent }) => structuredContent.username)).toEqual(Array(10).fill('demo'));
    expect([exchangesAt(gitlab), gitlab.requests.length]).toEqual([1, 11]);
  });

  it.each([
    ['answers 502', { status: 502, html: '<h1>Bad gateway</h1>' }],
    ['limits the rate', { status: 429, headers: { 'retry-after': '60' }, text: 'Retry later' }],
    ['shows a page', { html: '<h1>Maintenance</h1>' }],
    ['resets the connection', { reset: true }],
    ['no longer takes our secret', { status: 401, json: { error: 'invalid_client' } }],
  ])('is kept, with a 503 once it has expired, when GitLab %s', async (_case, reply) => {
    const client = await signedInAgo(2 * HOUR - 30_000);
    gitlab.on('POST', '/oauth/token', reply, { times: 2 });
    expect(await statusOf(client)).toBe(200);
    broker.clock.ahead += 30_000;
    const { status, headers } = await ping(client);
    expect([status, headers['retry-after'], headers['www-authenticate']]).toEqual([503, '5', undefined]);
    expect((await call(client)).structuredContent.username).toBe('demo');
  });

  it('is stored after a refresh though the store is down for a moment', async () => {
    const client = await signedInAgo(2 * HOUR);
    gitlab.on('POST', '/oauth/token', (_request, usual) => ((broker.store.isDown = true), usual()), { times: 1 });
    broker.store.onFailure = () => (broker.store.isDown = false);
    expect([await statusOf(client), await statusOf(client), exchangesAt(gitlab)]).toEqual([200, 200, 1]);
  });

  it('is stored by a replica that is told to end during the refresh', async () => {
    const oauthEncryptionKey = 'a key that both of the replicas have';
    const staying = await startBroker(gitlab, { oauthEncryptionKey });
    const providers = [{ provide: Store, useValue: staying.store }];
    const ending = await startBroker(gitlab, { oauthEncryptionKey, publicUrl: staying.url, providers });
    const client = await signIn(staying.url);
    ending.clock.ahead += 2 * HOUR;
    const refresh = gitlab.hold('POST', '/oauth/token');
    const turnedAway = statusOf({ url: ending.url, token: client.token });
    await refresh.arrived;
    const closed = ending.app.close();
    expect(await turnedAway).toBe(503);
    // A round trip, in which a replica that did not wait would be gone.
    await statusOf(client);
    const [{ token: old }] = pairsAt(gitlab);
    refresh.release();
    await closed;

    expect(pairsAt(gitlab)[0].token).not.toBe(old);
    expect((await call(client)).structuredContent.username).toBe('demo');
    await staying.app.close();
  });

  it('is not refreshed for a 401 that is about rights', async () => {
    const client = await signedInAgo(0);
    gitlab.on('GET', '/user', { status: 401, json: { message: '401 Unauthorized' } });
    expect(textOf(await call(client))).toContain('401');
    expect(gitlab.requests.map(({ path }) => path)).toEqual(['/user', '/oauth/token/info']);
  });

  it('lets a wizard finish though both tokens change under it, in either era', async () => {
    const client = await signIn(broker.url);
    const summary = await upToSummary(client);
    const sender = await initialized(client);
    const next = await startWizard(sender);
    pairsAt(gitlab)[0].expires_in = 0;
    await client.refresh();
    for (const content of ANSWERS) await accept({ ...sender, token: client.token }, await next(), content);
    for (const result of [(await next()).result, await confirm(client, summary)])
      expect(result.structuredContent.title).toBe(ANSWERS[0].title);
  });

  it('serves a running call while the store is down', async () => {
    const client = await signIn(broker.url);
    const sender = await initialized(client);
    const look = gitlab.hold('GET', '/projects/1/repository/branches');
    const next = await startCall(sender, 'batch.run', {
      action: 'branch.list',
      each: Array(12).fill({ project_id: 1 }),
    });
    await look.arrived;
    broker.store.isDown = true;
    look.release();
    expect((await next()).result.structuredContent.succeeded).toBe(12);
  });
});

describe('a sign-in that may only read', () => {
  const write = { project_id: 1, title: 'No' };
  const reader = () => signIn(broker.url, { params: { scope: 'read_api' } });

  it.each([
    ['a write', [execute(1, 'issue.create', write, 'progress')]],
    ['a write in 2026-07-28', modern(execute(1, 'issue.create', write))],
    ['a wizard', [execute(1, 'interactive.issue_create', { project_id: 1 })]],
    ['a batch of writes', [execute(1, 'batch.run', { action: 'issue.create', each: [write] })]],
  ])('gets the 403 that asks for more for %s, and it is audited', async (_case, [message, headers]: any) => {
    const client = await reader();
    gitlab.requests.length = 0;
    const reply = await post(client, message, headers);
    expect([reply.status, reply.headers['www-authenticate']]).toEqual([403, challenge('insufficient_scope')]);
    expect([(await reply.ended)[0].id, gitlab.requests]).toEqual([1, []]);
    expect(broker.logged).toContainEqual(expect.objectContaining({ message: 'audit' }));
  });

  it('reads, and gets no 403 where more scope would not help', async () => {
    const client = await reader();
    expect((await call(client, 'batch.run', { action: 'user.current', each: [{}] })).isError).toBeUndefined();
    const misplaced = rpc(1, 'tools/call', {
      name: 'gitlab_read_action',
      arguments: { action: 'issue.create', params: write },
    });
    const reply = await send(broker.url, client.token, misplaced);
    expect([reply.status, (await reply.ended)[0].result.isError]).toEqual([200, true]);
  });

  it('is one that the client has narrowed too, though GitLab would take the write', async () => {
    const client = await signIn(broker.url, { params: { scope: 'api read_api' } });
    await client.refresh(undefined, { scope: 'read_api' });
    expect((await post(client, execute(1, 'issue.create', write))).status).toBe(403);
  });
});
