import { type CanActivate, HttpException, Injectable, Module, UseGuards } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { McpResource, ProtectActions } from 'nestjs-gitlab-mcp';
import { Watches } from '../../src/adapters/mcp/features/subscriptions/watches.js';
import { inMemoryWire } from '../support/embedded.js';
import { timedModule } from '../support/in-process.js';
import { launch } from '../support/process.js';
import { connect, httpWire, useGitLab } from '../support/server.js';
import { cancel, inbox, initialize, modern, rpc, send } from '../support/wire.js';

const gitlab = useGitLab();
const APP = 'gitlab://project/demo%2Fapp';
const PIPELINE = `${APP}/pipeline/41558`;
const ROUTE = '/projects/demo%2Fapp/pipelines/41558';
const ID = 'io.modelcontextprotocol/subscriptionId';
const END = 'io.github.jmrplens/watch-end';
const UPDATED = 'notifications/resources/updated';
const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';
const MINUTE = 60;

let guard: () => boolean;
@Injectable()
class Guard implements CanActivate {
  canActivate() {
    return guard();
  }
}
@Injectable()
@ProtectActions('pipeline.get')
@UseGuards(Guard)
class Protected {}

let deploy: object | undefined;
@Injectable()
class Deploys {
  @McpResource({ uri: 'acme://deploy', name: 'deploy', description: 'The last deploy', subscribable: true })
  read() {
    return deploy;
  }
}

async function start(options: object = {}) {
  const timed = timedModule(gitlab, { rateLimitRps: 0, ...options });
  @Module({ imports: [timed.module], providers: [Protected, Deploys] })
  class App {}
  const app = await NestFactory.create(App, new FastifyAdapter(), { logger: false, abortOnError: false });
  await app.listen(0, '127.0.0.1');
  const url = `${await app.getUrl()}/mcp`;
  return {
    ...timed,
    url,
    pass: (seconds: number) =>
      timed.fastForward(new Promise<void>((done) => timed.clock.after(seconds * 1000 + 1, done))),
    async join(era: '2025' | '2026' = '2025', token = gitlab.token) {
      const connection = await connect(inMemoryWire(app, token), { era });
      const heard: string[] = [];
      connection.client.setNotificationHandler(UPDATED, ({ params }) => void heard.push(params.uri));
      clients.push(connection.client);
      return { ...connection, heard, subscribe: (uri: string) => connection.client.subscribeResource({ uri }) };
    },
    listen: (id: unknown, uris: string[], headers = {}) => {
      const [message, routing] = listening(id, uris);
      return send(url, gitlab.token, message, { ...routing, ...headers });
    },
    /** Resolves once the server has noticed that its clients have gone. */
    async idle() {
      while (timed.clock.pauses > 0) await new Promise(setImmediate);
    },
    close: () => app.close().finally(timed.close),
  };
}

const listening = (id: unknown, resourceSubscriptions: string[]) =>
  modern(rpc(id, 'subscriptions/listen', { notifications: { resourceSubscriptions, toolsListChanged: true } }));
const polls = (path = ROUTE) => gitlab.requests.filter((request) => request.path === path).length;
const named = (name: string) => (message: any) => message.method === name;

let server: Awaited<ReturnType<typeof start>>;
let reply: any;
const clients: { close(): Promise<void> }[] = [];
const show = (fields: object) => (reply = { json: { id: 41558, iid: 1, status: 'running', ...fields } });
const pollsIn = async (seconds: number) => {
  const before = polls();
  await server.pass(seconds);
  return polls() - before;
};

beforeAll(async () => void (server = await start()));
afterAll(() => server.close());
beforeEach(() => {
  guard = () => true;
  show({});
  gitlab.on('GET', ROUTE, () => reply);
});
afterEach(async () => {
  for (const client of clients.splice(0)) await client.close();
  await server.idle();
});

async function withServer(options: object, use: (other: typeof server) => Promise<void>) {
  const other = await start(options);
  await use(other).finally(other.close);
}

describe('resources/subscribe on a connection', () => {
  it.each([
    ['pipeline/7', 'pipelines/7', { status: 'success' }],
    ['job/7', 'jobs/7', { status: 'failed' }],
    ['mr/7', 'merge_requests/7', { head_pipeline: { id: 1, status: 'success' } }],
    ['issue/7', 'issues/7', { state: 'closed' }],
  ])('tells once of a change to %s, and not of time passing', async (uri, route, change) => {
    let [duration, changed] = [0, {}];
    gitlab.on('GET', `/projects/demo%2Fapp/${route}`, () => ({
      json: { id: 7, status: 'running', state: 'opened', duration: ++duration, queued_duration: duration, ...changed },
    }));
    const { client, subscribe, heard } = await server.join();
    expect(client.getServerCapabilities()?.resources?.subscribe).toBe(true);
    await subscribe(`${APP}/${uri}`);
    await server.pass(30);
    expect([heard, duration > 2]).toEqual([[], true]);
    changed = change;
    await server.pass(MINUTE);
    expect(heard).toEqual([`${APP}/${uri}`]);
  });

  it('does not tell of time passing in a list that is cut short', async () => {
    let duration = 100;
    gitlab.on('GET', `${ROUTE}/jobs`, () => {
      duration++;
      return {
        json: Array.from({ length: 100 }, (_, id) => ({ id, name: 'a'.repeat(400), status: 'running', duration })),
      };
    });
    const { client, subscribe, heard } = await server.join();
    const uri = `${PIPELINE}/jobs`;
    expect((await client.readResource({ uri })).contents).toHaveLength(2);
    await subscribe(uri);
    await server.pass(15);
    expect([heard, duration > 103]).toEqual([[], true]);
  });

  it("watches an application's resource, all of which counts, until it is gone", async () => {
    const { subscribe, heard } = await server.join();
    deploy = { duration: 1 };
    await subscribe('acme://deploy');
    deploy = { duration: 2 };
    await server.pass(MINUTE);
    expect(heard).toHaveLength(1);
    deploy = undefined;
    await server.pass(MINUTE);
    expect([heard.length, server.clock.pauses]).toEqual([2, 0]);
  });

  it('counts asking twice as once, and leaves nothing running after an unsubscribe or a disconnect', async () => {
    const { client, subscribe } = await server.join();
    await Promise.all([subscribe(PIPELINE), subscribe(PIPELINE)]);
    expect([polls(), server.clock.pauses]).toEqual([1, 1]);
    await client.unsubscribeResource({ uri: PIPELINE });
    expect(server.clock.pauses).toBe(0);

    await subscribe(PIPELINE);
    const held = gitlab.hold('GET', ROUTE);
    server.clock.tick();
    await held.arrived;
    await client.close();
    await held.aborted;
    expect(await pollsIn(MINUTE)).toBe(0);
  });

  it('keeps no watch whose first read was cancelled or unsubscribed', async () => {
    const { client, subscribe } = await server.join();
    let held = gitlab.hold('GET', ROUTE);
    const unsubscribed = subscribe(PIPELINE).catch((error) => error.message);
    await held.arrived;
    await client.unsubscribeResource({ uri: PIPELINE });
    expect(await unsubscribed).toContain('ended before it had begun');

    held = gitlab.hold('GET', ROUTE);
    const controller = new AbortController();
    client.subscribeResource({ uri: PIPELINE }, { signal: controller.signal }).catch(() => {});
    await held.arrived;
    controller.abort();
    await held.aborted;
    expect(await pollsIn(MINUTE)).toBe(0);
  });

  it.each([
    [`${APP}/pipeline/1`, -32602, '404'],
    [`${APP}/branches`, -32602, 'not subscribed to'],
    ['gitlab://nothing', -32602, 'No resource is at'],
  ])('refuses %s', async (uri, code, words) => {
    const { subscribe } = await server.join();
    await expect(subscribe(uri)).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
    expect(server.clock.pauses).toBe(0);
  });

  it('refuses what a guard or --allowed-projects bars, without reading it', async () => {
    guard = () => false;
    await expect((await server.join()).subscribe(PIPELINE)).rejects.toMatchObject({ code: -40300 });
    guard = () => true;
    await withServer({ allowedProjects: ['other/place'] }, async (confined) => {
      await expect((await confined.join()).subscribe(PIPELINE)).rejects.toMatchObject({ code: -40300 });
    });
    expect(polls()).toBe(0);
  });

  it('eases off while nothing changes, and once the pipeline has ended', async () => {
    await (await server.join()).subscribe(PIPELINE);
    expect(await pollsIn(MINUTE)).toBe(12);
    await server.pass(10 * MINUTE);
    expect(await pollsIn(MINUTE)).toBe(4);
    show({ status: 'success' });
    await server.pass(15);
    expect(await pollsIn(MINUTE)).toBe(4);
    await server.pass(11 * MINUTE);
    expect(await pollsIn(5 * MINUTE)).toBe(5);
  });

  it('backs off during an outage, and then tells what changed meanwhile', async () => {
    const { subscribe, heard } = await server.join();
    await subscribe(PIPELINE);
    reply = { status: 502, html: 'Bad gateway' };
    // After 0, 15, 45, 105, 225 and 465 s.
    expect(await pollsIn(10 * MINUTE)).toBe(6);
    expect(heard).toEqual([]);
    show({ status: 'failed' });
    await server.pass(5 * MINUTE);
    expect(heard).toEqual([PIPELINE]);
  });

  it("pauses all of a caller's watches for as long as a 429 says, and nobody else's", async () => {
    const [own, other] = [await server.join(), await server.join('2025', gitlab.tokens.otherUser)];
    await own.subscribe(PIPELINE);
    for (const each of [own, other]) await each.subscribe(`${APP}/job/9002`);
    reply = { status: 429, headers: { 'retry-after': '120' }, json: { message: 'Slow down' } };
    await server.pass(5);
    show({ status: 'success' });
    gitlab.requests.length = 0;
    await server.pass(110);
    expect(gitlab.requests).toHaveLength(22);
    expect(JSON.stringify(gitlab.requests)).not.toContain(gitlab.token);
    await server.pass(30);
    expect(own.heard).toEqual([PIPELINE]);
  });

  it('outlasts a single denial, and any number of refusals for load', async () => {
    const { subscribe, heard } = await server.join();
    await subscribe(PIPELINE);
    gitlab.on('GET', ROUTE, { status: 404, html: 'No backend' }, { times: 1 });
    await server.pass(MINUTE);
    guard = () => {
      throw new HttpException('Throttled', 429);
    };
    await server.pass(2 * MINUTE);
    expect(heard).toEqual([]);
    guard = () => true;
    show({ status: 'success' });
    await server.pass(5 * MINUTE);
    expect([heard, server.clock.pauses]).toEqual([[PIPELINE], 1]);
  });

  it('ends after a day, unless it was asked for again', async () => {
    const { subscribe, heard } = await server.join();
    await subscribe(PIPELINE);
    const later = async (hours: number) => {
      server.clock.tick();
      server.clock.time += hours * 3600_000;
      await server.pass(2 * MINUTE);
    };
    await later(20);
    await subscribe(PIPELINE);
    await later(20);
    expect([heard, server.clock.pauses]).toEqual([[], 1]);
    await later(5);
    expect([heard, server.clock.pauses]).toEqual([[PIPELINE], 0]);
  });
});

describe('subscriptions/listen', () => {
  it.each([
    [401, 'credential_revoked'],
    [403, 'credential_insufficient'],
    [404, 'resource_gone'],
    ['a guard', 'credential_insufficient'],
  ])('ends when access does: %s', async (status, reason) => {
    const stream = await server.listen('mine', [PIPELINE]);
    await stream.next(named(ACKNOWLEDGED));
    if (typeof status === 'number') reply = { status, json: { message: 'No' } };
    else guard = () => false;
    await server.pass(20);
    expect((await stream.ended).slice(1)).toMatchObject([
      { method: UPDATED },
      { id: 'mine', result: { _meta: { [ID]: 'mine', [END]: { reason } } } },
    ]);
  });

  it("acknowledges what it watches, stamps the client's id, and stops when the stream closes", async () => {
    const stream = await server.listen(0, [PIPELINE, PIPELINE, `${APP}/pipeline/1`]);
    expect((await stream.next(() => true)).params).toEqual({
      notifications: { resourceSubscriptions: [PIPELINE] },
      _meta: { [ID]: 0, 'nestjs-gitlab-mcp/declined': { [`${APP}/pipeline/1`]: expect.stringContaining('404') } },
    });
    show({ status: 'success' });
    await server.pass(5);
    expect((await stream.next(named(UPDATED))).params).toEqual({ uri: PIPELINE, _meta: { [ID]: 0 } });
    stream.disconnect();
    await server.idle();
    expect(await pollsIn(MINUTE)).toBe(0);
  });

  it('refuses when no URI can be watched, GitLab fails, or the client takes no stream', async () => {
    const refusal = async (uris: string[], headers = {}) => (await (await server.listen(1, uris, headers)).ended)[0];
    expect(await refusal([`${APP}/pipeline/1`])).toMatchObject({ id: 1, error: { code: -32602 } });
    expect(await refusal('one' as any)).toMatchObject({ error: { code: -32602 } });
    expect((await server.listen(1, [PIPELINE], { accept: 'application/json' })).status).toBe(406);
    reply = { status: 500, json: { message: 'Broken' } };
    expect(await refusal([`${APP}/job/9002`, PIPELINE])).toMatchObject({ error: { code: -32603 } });
  });

  it('is answered at once where it asks only for what never changes', async () => {
    const [acknowledged, result] = await (await server.listen(1, [])).ended;
    expect(acknowledged.params).toEqual({ notifications: {}, _meta: { [ID]: 1 } });
    expect(result).toMatchObject({ id: 1, result: { resultType: 'complete' } });
  });

  it('streams in spite of --json-response, and gives its result at shutdown', async () => {
    const other = await start({ jsonResponse: true });
    const stream = await other.listen('a', [PIPELINE]);
    await stream.next(named(ACKNOWLEDGED));
    await other.close();
    expect((await stream.ended).slice(1)).toMatchObject([
      { id: 'a', result: { resultType: 'complete', _meta: { [ID]: 'a', [END]: { reason: 'shutdown' } } } },
    ]);
    expect(other.clock.pauses).toBe(0);
  });

  it("serves the SDK's client on a connection, where a cancel ends one listen alone", async () => {
    const { client, heard } = await server.join('2026');
    expect(client.getServerCapabilities()?.resources?.subscribe).toBe(true);
    const first = await client.listen({ resourceSubscriptions: [PIPELINE] });
    await client.listen({ resourceSubscriptions: [PIPELINE] });
    await expect(client.listen({ resourceSubscriptions: [`${APP}/pipeline/1`] })).rejects.toThrow('404');
    await first.close();
    show({ status: 'success' });
    await server.pass(5);
    expect([heard, server.clock.pauses]).toEqual([[PIPELINE], 1]);
  });

  it('gives its result when stdio ends, and none after a cancel', async () => {
    const { child, stop } = launch([], { GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token });
    const output = inbox(child.stdout);
    const write = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
    for (const id of [0, 'kept']) {
      write(listening(id, [PIPELINE])[0]);
      await output.next(({ params }) => params?._meta[ID] === id);
    }
    write(cancel(0));
    child.stdin.end();
    expect((await output.ended).slice(2)).toMatchObject([
      { id: 'kept', result: { resultType: 'complete', _meta: { [ID]: 'kept', [END]: { reason: 'shutdown' } } } },
    ]);
    await stop();
  });

  it('refuses more URIs than a caller may watch, without reading any', async () => {
    const uris = Array.from({ length: 101 }, (_, index) => `${APP}/pipeline/${index + 1}`);
    const [{ error }] = await (await server.listen(1, uris)).ended;
    expect(error).toMatchObject({ code: -42900, message: expect.stringContaining('may watch 100') });
    expect(gitlab.requests).toEqual([]);
  });
});

it('limits the watches of a caller and of the process, and has room again when one ends', () => {
  const watches = new Watches(server.clock, new AbortController().signal);
  const add = (id: number, count: number) =>
    watches.add(Array(count).fill(PIPELINE), { caller: { id: String(id) } } as any);
  const [first] = add(0, 100);
  expect(() => add(0, 1)).toThrow(expect.objectContaining({ code: -42900 }));
  for (let id = 1; id < 20; id++) add(id, 100);
  expect(() => add(20, 1)).toThrow(expect.objectContaining({ code: -50300 }));
  first.stop();
  expect(add(0, 1)).toHaveLength(1);
});

describe('resources/subscribe over HTTP', () => {
  it('is neither advertised nor served without stored sessions', async () => {
    const { client } = await connect(httpWire(server.url, gitlab.token));
    clients.push(client);
    expect(client.getServerCapabilities()?.resources).toEqual({});
    const [{ error }] = await (
      await send(server.url, gitlab.token, rpc(1, 'resources/subscribe', { uri: PIPELINE }))
    ).ended;
    expect(error).toMatchObject({ code: -32600, message: expect.stringContaining('--stateless=false') });
  });

  it("tells on the session's own stream, reads nothing without one, and ends with the session", () =>
    withServer({ stateless: false }, async ({ url, pass, clock }) => {
      const open = async () => {
        const handshake = await send(url, gitlab.token, initialize());
        expect((await handshake.ended)[0].result.capabilities.resources.subscribe).toBe(true);
        return { 'mcp-session-id': handshake.headers['mcp-session-id'] };
      };
      const [session, bystander] = [await open(), await open()];
      const unconcerned = await send(url, gitlab.token, undefined, bystander, 'GET');
      await (
        await send(url, gitlab.token, rpc(1, 'resources/subscribe', { uri: PIPELINE }), session)
      ).ended;
      show({ status: 'success' });
      await pass(MINUTE);
      expect(polls()).toBe(1);

      const stream = await send(url, gitlab.token, undefined, session, 'GET');
      await pass(5);
      expect((await stream.next(named(UPDATED))).params).toEqual({ uri: PIPELINE });
      for (const each of [{ ...session, 'content-type': 'application/json' }, bystander]) {
        const headers = { ...each, authorization: `Bearer ${gitlab.token}` };
        expect((await fetch(url, { method: 'DELETE', headers })).status).toBe(200);
      }
      expect([await unconcerned.ended, clock.pauses]).toEqual([[], 0]);
    }));

  it('goes on with the token of the latest subscribe', () => {
    const credential = ({ headers }) => ({ id: 'ann', token: headers.authorization.replace('Bearer ', '') });
    return withServer({ stateless: false, credential }, async ({ url, pass }) => {
      const session = { 'mcp-session-id': (await send(url, gitlab.token, initialize())).headers['mcp-session-id'] };
      await send(url, gitlab.token, undefined, session, 'GET');
      for (const token of [gitlab.token, gitlab.tokens.otherUser])
        await (
          await send(url, token, rpc(1, 'resources/subscribe', { uri: PIPELINE }), session)
        ).ended;
      await pass(5);
      expect(JSON.stringify(gitlab.requests.at(-1))).toContain(gitlab.tokens.otherUser);
    });
  });
});

describe('one poll for many', () => {
  const frames = (name: string, count: number) =>
    Array.from({ length: count }, (_, index) => ({
      progress: index + 1,
      message: `Polling ${name} (attempt ${index + 1}, status check)...`,
    }));
  const PACE = { project_id: 'demo/app', interval_seconds: 5, timeout_seconds: 58 };
  /** Resolves once the wait has made its first read, with the promise of its result. */
  async function begin({ call }, action: string, params: object, options = {}) {
    const before = server.clock.pauses;
    const seen = gitlab.requests.length;
    const result = call(action, { ...PACE, ...params }, options);
    while (gitlab.requests.length === seen || server.clock.pauses === before) await new Promise(setImmediate);
    await server.pass(0.3);
    return { result };
  }

  it.each([
    ['pipeline', 'pipeline/7', 'pipelines/7', { pipeline_id: 7 }, 'pipeline #7'],
    ['job', 'job/7', 'jobs/7', { job_id: 7 }, 'job #7'],
    ['merge_request', 'mr/7', 'merge_requests/7', { merge_request_iid: 7 }, 'merge request !7'],
  ])('serves five watchers and five waits on a %s, each with its own frames', async (domain, uri, route, id, name) => {
    const path = `/projects/demo%2Fapp/${route}`;
    const running = { id: 7, status: 'running' };
    gitlab.on('GET', path, {
      json: { ...running, state: 'opened', detailed_merge_status: 'ci_still_running', head_pipeline: running },
    });
    const waits: Promise<any>[] = [];
    for (let index = 0; index < 5; index++) {
      const each = await server.join();
      await each.subscribe(`${APP}/${uri}`);
      waits.push((await begin(each, `${domain}.wait`, id)).result);
    }
    const before = polls(path);
    await server.pass(50);
    // Alone they would make 100.
    expect(polls(path) - before).toBeGreaterThanOrEqual(10);
    expect(polls(path) - before).toBeLessThanOrEqual(12);
    for (const wait of await server.fastForward(Promise.all(waits))) {
      expect(wait.frames).toEqual(frames(name, 12));
      expect(wait.data).toMatchObject({ poll_count: 12, timed_out: true });
    }
  });

  it('tells every watcher within one interval, and shares nothing between callers', async () => {
    const all = [await server.join(), await server.join(), await server.join('2025', gitlab.tokens.otherUser)];
    for (const each of all) await each.subscribe(PIPELINE).then(() => server.pass(1));
    expect(await pollsIn(MINUTE)).toBe(24);
    show({ status: 'success' });
    await server.pass(5);
    expect(all.map(({ heard }) => heard)).toEqual([[PIPELINE], [PIPELINE], [PIPELINE]]);
  });

  it('never gives a new wait a reply from before it began', async () => {
    const [first, second] = [await server.join(), await server.join()];
    show({ status: 'failed' });
    for (const each of [first, second]) await each.subscribe(PIPELINE);
    await server.pass(15);
    show({ status: 'success' });
    expect((await first.call('pipeline.wait', { ...PACE, pipeline_id: 41558 })).data.final_status).toBe('success');
  });

  it.each(['asked', 'joined'])('goes on with a shared request when the wait that %s is cancelled', async (role) => {
    const client = await server.join();
    const controller = new AbortController();
    let joined = () => {};
    const hasJoined = new Promise<void>((resolve) => (joined = resolve));
    const onFrame = ({ progress }) => progress === 2 && joined();
    const options = (own: string) => (own === role ? { signal: controller.signal } : {});
    // The later wait's first read serves the earlier one's second, so from then on the later one asks.
    const early = await begin(client, 'pipeline.wait', { pipeline_id: 41558 }, options('joined'));
    const late = await begin(client, 'pipeline.wait', { pipeline_id: 41558 }, { ...options('asked'), onFrame });
    const results = Promise.allSettled([late.result, early.result]);
    const held = gitlab.hold('GET', ROUTE);
    await server.fastForward(hasJoined);
    await held.arrived;
    server.clock.tick();
    await new Promise(setImmediate);
    controller.abort();
    await client.client.ping();
    show({ status: 'success' });
    held.release();
    const kept = (await results)[role === 'asked' ? 1 : 0] as PromiseFulfilledResult<any>;
    expect(kept.value.data.final_status).toBe('success');
    expect(kept.value.frames).toEqual(frames('pipeline #41558', role === 'asked' ? 3 : 2));
    expect(polls()).toBe(3);
  });
});
