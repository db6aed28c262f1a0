// One caller, under as many tokens as it likes, cannot take the memory that the others need.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { connect } from 'node:net';
import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { IsString } from 'class-validator';
import { Clock, GitLabMcpModule, McpAction } from 'nestjs-gitlab-mcp';
import { MemoryStore } from '../../src/adapters/cluster/memory-store.js';
import { ADAPTERS } from '../embedding/host.js';
import { ManualClock } from '../support/in-process.js';
import { cleanEnv, launch, launchHttp, MAIN } from '../support/process.js';
import { useGitLab } from '../support/server.js';
import { cancel, execute, inbox, initialize, rpc, send } from '../support/wire.js';

const gitlab = useGitLab();
// The budget follows the whole heap, whose young part is larger by default in later versions of Node.
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=128 --max-semi-space-size=16' };
const NO_ROOM = /too much data in flight.*Nothing was done/;
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const newFile = (id, length) =>
  execute(id, 'repository.file_create', {
    project_id: 1,
    file_path: `f${id}`,
    branch: 'main',
    commit_message: 'm',
    content: 'x'.repeat(length),
  });
const branches = (id = 1) => execute(id, 'branch.list', { project_id: 1 });

/** GitLab sits on each new file until `release`. */
function slowFiles() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  gitlab.on('POST', '/projects/1/repository/files/*', () =>
    released.then(() => ({ status: 201, json: { file_path: 'f' } })),
  );
  return release;
}

async function expectServed(url, request = branches()) {
  const reply = await send(url, gitlab.tokens.otherUser, request);
  expect([reply.status, (await reply.ended).at(-1).result.isError]).toEqual([200, undefined]);
}

/** A connection that sends `text` and reads nothing. */
async function rawConnection(url, text) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  await new Promise((resolve) => socket.pause().write(text, resolve));
  return socket;
}
const head = (token, length) =>
  `POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\nContent-Type: application/json\r\nContent-Length: ${length}\r\n\r\n`;
const whole = (token, message) => head(token, JSON.stringify(message).length) + JSON.stringify(message);

async function expectFloodRefused(url, count, length, headers = {}) {
  const release = slowFiles();
  const body = JSON.stringify(newFile(1, length));
  const replies = await Promise.all(times(count, (n) => send(url, `poser-${n}`, body, headers)));
  const refused = replies.filter(({ status }) => status !== 200);
  expect(refused.length).toBeGreaterThan(count / 2);
  for (const { status, headers, lines, ended } of refused) {
    await ended;
    expect([status, headers['retry-after']]).toEqual([503, '1']);
    expect(lines.join()).toMatch(NO_ROOM);
  }
  await expectServed(url);
  release();
  await Promise.all(replies.map(({ ended }) => ended));
  await expectServed(url, newFile(1, length));
}

describe('the executable, with a 128 MiB heap', () => {
  let server;
  beforeAll(async () => void (server = await launchHttp([], { GITLAB_URL: gitlab.url, ...SMALL_HEAP })));
  afterAll(() => server.stop());

  it.each([{}, { 'transfer-encoding': 'chunked' }])('refuses most of 40 large files at once, sent with %j', (headers) =>
    expectFloodRefused(server.url, 40, 3_900_000, headers),
  );

  it('refuses an object of over 10,000 keys, also as text', async () => {
    const wide = Object.fromEntries(times(10_001, (n) => [n, 0]));
    for (const params of [wide, JSON.stringify(wide)]) {
      const reply = await send(server.url, gitlab.token, execute(1, 'issue.list', params));
      expect(JSON.stringify(await reply.ended)).toContain('more than 10000 keys');
    }
  });

  it.each([
    ['issue.list', { fields: ['a.'.repeat(20_000)] }],
    ['issue.list', { search: 'a'.repeat(40_000) }],
    ['issue.update', { issue_iid: 1, title: 'a', fields: times(9000, (n) => `f${n}`) }],
    ['job.trace', { job_id: 9003, search: 'a'.repeat(40_000) }],
  ])('refuses a name that is too long to be one, for %s', async (action, params) => {
    const reply = await send(server.url, gitlab.token, execute(1, action, { project_id: 1, ...params }));
    expect((await reply.ended)[0].result.content[0].text).toContain('has more than 32768 characters');
    expect(gitlab.requests).toEqual([]);
  });

  it("leaves room for another caller's large request, and hears the cancel of a caller who has none", async () => {
    const release = slowFiles();
    const session = { 'mcp-session-id': 'mine' };
    const first = await send(server.url, gitlab.token, newFile(1, 3_900_000), session);
    expect((await send(server.url, gitlab.token, newFile(2, 3_900_000), session)).status).toBe(429);
    const theirs = await send(server.url, gitlab.tokens.otherUser, newFile(1, 3_900_000));
    await send(server.url, gitlab.token, cancel(1), session);
    expect([theirs.status, await first.ended]).toEqual([200, []]);
    release();
    await theirs.ended;
  });
});

it('stdio refuses large files past the budget, and goes on', async () => {
  const server = launch([], { GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token, ...SMALL_HEAP });
  const received = inbox(server.child.stdout);
  const release = slowFiles();
  for (const message of [initialize(), ...times(6, (n) => newFile(n, 3_900_000)), branches(99)])
    server.child.stdin.write(`${JSON.stringify(message)}\n`);
  expect((await received.next(({ id }) => id === 99)).result.isError).toBeUndefined();
  expect(received.messages.find(({ id }) => id === 5).error.message).toMatch(NO_ROOM);
  release();
  expect((await received.next(({ id }) => id === 0)).result.isError).toBeUndefined();
  await server.stop();
});

class Passage {
  @IsString() text: string;
}

@Injectable()
class Counter {
  @McpAction({ id: 'text.count', kind: 'read', description: 'Count characters.', input: Passage })
  count({ text }: Passage) {
    return { length: text.length };
  }
}

describe.each(Object.keys(ADAPTERS))('embedded on %s, with a budget of 8 MiB', (platform) => {
  const clock = new ManualClock();
  let app, url;
  beforeAll(async () => {
    const providers = [{ provide: Clock, useValue: clock }];
    const options = {
      gitlabUrl: gitlab.url,
      maxInFlightBytes: '8MB',
      maxRequestBodyBytes: '16MB',
      shutdownGrace: 0,
      logLevel: 'error',
      providers,
    } as const;
    @Module({ imports: [GitLabMcpModule.forRoot(options)], providers: [Counter] })
    class Host {}
    app = await NestFactory.create(Host, ADAPTERS[platform](), {
      logger: false,
      forceCloseConnections: true,
    });
    await app.listen(0, '127.0.0.1');
    url = `${await app.getUrl()}/mcp`;
  });
  afterAll(() => app.close());

  const statusOfLarge = async () => {
    const reply = await send(url, gitlab.token, rpc(1, 'ping', { text: 'x'.repeat(900_000) }), {
      connection: 'keep-alive',
    });
    await reply.ended;
    return reply.status;
  };

  it('refuses most of 12 large files at once', () =>
    expectFloodRefused(url, 12, 400_000, { connection: 'keep-alive' }));

  it("takes long text for an application's own read", () =>
    expectServed(url, execute(1, 'text.count', { text: 'a'.repeat(50_000) })));

  it('refuses a million values before it parses them', async () => {
    const reply = await send(url, 'any', rpc(1, 'ping', { list: new Array(1e6).fill([]) }));
    expect([reply.status, JSON.stringify(await reply.ended)]).toEqual([400, expect.stringContaining('50000 values')]);
  });

  it.each([
    [
      'never finishes its request',
      () => head('slow', 900_000).replace('Host', 'Expect: 100-continue\r\nConnection: close\r\nHost'),
      ' '.repeat(900_000),
      '503',
    ],
    ['never reads its reply', () => whole('deaf', rpc('x'.repeat(15e6), 'ping')), '', '200'],
  ])('gives the room of a client that %s to another, after 10 s', async (_name, text, rest, status) => {
    const socket = await rawConnection(url, text());
    await once(socket, 'readable');
    expect(await statusOfLarge()).toBe(503);
    await expectServed(url);
    clock.time += 10_001;
    expect(await statusOfLarge()).toBe(200);
    let received = '';
    socket.on('data', (data) => (received += data)).write(rest);
    await new Promise((closed) => socket.resume().once('close', closed));
    expect([received.includes(status), received.length < 15e6]).toEqual([true, true]);
  });

  it('frees the room of requests that were queued on a connection when it closed', async () => {
    const files = [1, 2].map((id) => gitlab.hold('POST', `/projects/1/repository/files/f${id}`));
    const socket = await rawConnection(url, whole('queue', newFile(1, 10)) + whole('queue', newFile(2, 900_000)));
    await Promise.all(files.map(({ arrived }) => arrived));
    expect(await statusOfLarge()).toBe(503);
    socket.destroy();
    await files[0].aborted;
    expect(await statusOfLarge()).toBe(200);
  });

  it('serves a quick call when small ones under many tokens fill it, and tells the one that it pushes out', async () => {
    const release = slowFiles();
    const replies = [];
    for (let n = 0; n < 16; n++) replies.push(await send(url, `poser-${n}`, newFile(n, 70_000)));
    await expectServed(url);
    release();
    const errors = (await Promise.all(replies.map(({ ended }) => ended))).flatMap(
      ([{ error }]) => error?.message ?? [],
    );
    expect(new Set(errors)).toEqual(new Set([expect.stringMatching(/overloaded.*A write may have taken effect/)]));
  });
});

it('sessions opened under many tokens neither lock a new client out nor end one that is in use', async () => {
  const server = await launchHttp(['--stateless=false', '--max-sessions=10'], { GITLAB_URL: gitlab.url });
  const open = async (token) => ({
    'mcp-session-id': (await send(server.url, token, initialize())).headers['mcp-session-id'] ?? '',
  });
  const ping = async (token, session) => (await send(server.url, token, rpc(1, 'ping'), session)).status;
  const early = await open('early');
  await ping('early', early);
  for (let n = 0; n < 20; n++) await open(`poser-${n}`);
  const statuses = [await ping('late', await open('late')), await ping('early', early)];
  await server.stop();
  expect(statuses).toEqual([200, 200]);
});

it("a lone process's store fills up with long values, and still takes claims", async () => {
  const clock = new ManualClock();
  const store = new MemoryStore(clock);
  const result = 'x'.repeat(2 ** 20);
  await expect(Promise.all(times(100, (n) => store.set(`task:${n}`, result, 60_000)))).rejects.toThrow('store is full');
  expect(await store.tryLock('lock', 1000)).toBeDefined();
  clock.time += 60_000;
  await expect(store.set('task:later', result, 60_000)).resolves.toBeUndefined();
});

describe('the log', () => {
  async function expectWritesToGoOn(child) {
    const received = inbox(child.stdout);
    for (const id of [1, 2, 3]) {
      child.stdin.write(`${JSON.stringify(execute(id, 'issue.create', { project_id: 1, title: 'Audited' }))}\n`);
      expect((await received.next((message) => message.id === id)).result.isError).toBeUndefined();
    }
    child.stdin.end();
    expect((await once(child, 'exit'))[0]).toBe(0);
  }
  const start = (stderr) =>
    spawn(process.execPath, [MAIN], {
      env: cleanEnv({ GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token }),
      stdio: ['pipe', 'pipe', stderr],
    });

  it('may lose its reader', () => {
    const child = start('pipe');
    child.stderr.destroy();
    return expectWritesToGoOn(child);
  });

  (existsSync('/dev/full') ? it : it.skip)('may be on a full disk', () =>
    expectWritesToGoOn(start(openSync('/dev/full', 'w'))),
  );

  it('drops lines for a reader that is far behind, and then says how many', async () => {
    const server = launch(['--log-level=debug'], { GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token });
    const received = inbox(server.child.stdout);
    const write = (message) => server.child.stdin.write(`${JSON.stringify(message)}\n`);
    // At this level, a response that nothing waits for is logged whole.
    const stray = (length) => ({ jsonrpc: '2.0', id: 77, result: { text: 'x'.repeat(length) } });
    server.child.stderr.pause();
    for (const message of [initialize(), ...times(10, () => stray(1e6)), rpc('last', 'ping')]) write(message);
    await received.next(({ id }) => id === 'last');
    server.child.stderr.resume();
    const prompt = setInterval(() => write(stray(1)), 20);
    const notice = await server.logged('log lines were lost').finally(() => clearInterval(prompt));
    await server.stop();
    expect(notice.count).toBeGreaterThanOrEqual(4);
  });
});
