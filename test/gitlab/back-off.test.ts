import { setMaxListeners } from 'node:events';
import { HttpGitLab } from '../../src/adapters/gitlab/http-gitlab.js';
import { Retries } from '../../src/adapters/gitlab/retry.js';
import { GitLabError } from '../../src/core/common/errors.js';
import { path } from '../../src/core/gitlab/path.js';
import { ManualClock } from '../support/in-process.js';
import { useGitLab } from '../support/server.js';
import { failureOf } from './setup.js';

const NEVER = new AbortController().signal;
setMaxListeners(0, NEVER);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
let clock: ManualClock;
beforeEach(() => void (clock = Object.assign(new ManualClock(), { time: 0 })));

describe('against GitLab', () => {
  const gitlab = useGitLab();
  const ISSUE = '/projects/1/issues/:iid';
  const GENERAL = { 'ratelimit-name': 'throttle_authenticated_api', 'ratelimit-remaining': '0' };
  let port: HttpGitLab;
  const send = (request, token = gitlab.token, signal = NEVER) => port.request(request, { token, signal });
  const read = (iid) => ({ method: 'GET', path: path`/projects/1/issues/${iid}` });
  const note = (iid, project = 1) => ({ method: 'POST', path: path`/projects/${project}/issues/${iid}/notes` });

  /** Has GitLab refuse one request, which is not repeated. */
  async function reachLimit(request, seconds, headers = {}) {
    const reply = { status: 429, text: 'Retry later', headers: { 'retry-after': String(seconds), ...headers } };
    gitlab.on(request.method, request.path, reply, { times: 1 });
    await failureOf(send({ ...request, retry: false }));
    gitlab.requests.length = 0;
  }

  beforeEach(() => {
    port = new HttpGitLab({ gitlabUrl: gitlab.url }, clock);
    gitlab.on('GET', ISSUE, () => ({ json: { at: clock.now() } }));
    gitlab.on('POST', '*/notes', () => ({ status: 201, json: { at: clock.now() } }));
  });
  afterEach(() => port.close());

  it("holds 200 requests until the general limit ends, sends each once, and never holds another token's", async () => {
    await reachLimit(read(1), 30, GENERAL);
    const held = Promise.all(times(200, (index) => send(index % 2 ? read(index) : note(index))));
    expect((await send(read(1), gitlab.tokens.otherUser)).body).toEqual({ at: 0 });
    expect(gitlab.requests).toHaveLength(1);
    clock.tick();
    expect((await held).map(({ body }) => body)).toEqual(times(200, () => ({ at: 30_000 })));
    expect([gitlab.requests.length, clock.pauses]).toEqual([201, 0]);
  });

  it.each([
    {},
    { 'ratelimit-name': 'notes_create' },
    { 'ratelimit-name': 'throttle_authenticated_api', 'ratelimit-remaining': '1700' },
    { 'ratelimit-name': 'throttle_authenticated_protected_paths_api', 'ratelimit-remaining': '0' },
  ])('holds only the endpoint, in that project, after a 429 with %j', async (headers) => {
    await reachLimit(note(1), 30, headers);
    const held = send(note(2));
    for (const request of [read(1), note(1, 2)]) expect((await send(request)).body).toEqual({ at: 0 });
    clock.tick();
    expect((await held).body).toEqual({ at: 30_000 });
  });

  it('refuses a poll at once, with the time that is left', async () => {
    await reachLimit(read(1), 30, GENERAL);
    clock.time = 12_000;
    const { fault } = await failureOf(send({ ...read(1), retry: false }));
    expect([fault, gitlab.requests]).toEqual([{ status: 429, transient: true, retryAfterMs: 18_000 }, []]);
  });

  it('refuses at once what would wait past its window, and asks GitLab again after a minute', async () => {
    await reachLimit(read(1), 3600, GENERAL);
    clock.time = 59_000;
    expect((await failureOf(send(note(1)))).message).toMatch(/not sent.*Try again in 3541 s/);
    clock.time = 60_000;
    expect([(await send(note(1))).status, gitlab.requests.length]).toEqual([201, 1]);
  });

  it('never sends a request that is cancelled while it waits, and leaves no timer', async () => {
    await reachLimit(read(1), 30, GENERAL);
    const cancel = new AbortController();
    const held = failureOf(send(note(1), gitlab.token, cancel.signal));
    cancel.abort('cancelled');
    expect([await held, clock.pauses]).toEqual(['cancelled', 0]);
    clock.time = 30_000;
    await send(read(1));
    expect(gitlab.requests.map(({ method }) => method)).toEqual(['GET']);
  });
});

describe('over time', () => {
  const ROUND_TRIP = 80;
  let retries: Retries;
  let sentAt: number[];
  beforeEach(() => void ([retries, sentAt] = [new Retries(clock), []]));

  const limited = (retryAfterMs?, isGeneralLimit = true) => ({ retryAfterMs, isGeneralLimit });

  /** A request that GitLab refuses if `limitAt` gives a limit. It resolves to `ok`, or the status. */
  function call(limitAt, { token = 'a', takes = ROUND_TRIP, ...given }: any = {}) {
    const attempt = async () => {
      const limit = limitAt(clock.now());
      sentAt.push(clock.now());
      await new Promise<void>((resolve) => clock.after(limit ? ROUND_TRIP : takes, resolve));
      if (limit) throw new GitLabError('gitlab', 'Refused.', { status: 429, transient: true, ...limit });
      return 'ok';
    };
    const request = { method: 'GET', path: path`/user`, ...given };
    return retries.run(request, { token, signal: NEVER }, attempt).catch((error) => error.fault.status);
  }

  async function finish(calls) {
    for (await new Promise(setImmediate); clock.pauses > 0; await new Promise(setImmediate)) clock.tick();
    return Promise.all(calls);
  }

  const waves = () => [...new Set(sentAt)].map((time) => sentAt.filter((each) => each === time).length);

  it('resumes with one request, and doubles that with each round trip', async () => {
    const outcomes = await finish(times(200, () => call((now) => now < 5000 && limited(5000))));
    expect(outcomes).toEqual(times(200, () => 'ok'));
    expect(waves()).toEqual([200, 1, 2, 4, 8, 16, 32, 64, 73]);
  });

  it.each([
    ['says 10 s', 10_000, 204],
    ['does not say how long', undefined, 212],
  ])('asks with one request at a time if the limit lasts and GitLab %s', async (_, ms, requests) => {
    expect(await finish(times(200, () => call(() => limited(ms))))).toEqual(times(200, () => 429));
    expect(sentAt).toHaveLength(requests);
    expect(clock.now()).toBeLessThanOrEqual(45_000);
  });

  it('does not wait for the end of a slow request', async () => {
    await finish([call(() => limited(5000), { retry: false })]);
    await finish([call(() => false, { takes: 300_000 }), call(() => false)]);
    expect(sentAt).toEqual([0, 5080, 6080]);
  });

  it('is at full pace again after one answer', async () => {
    await finish([call((now) => now === 0 && limited(5000))]);
    await finish(times(50, () => call(() => false)));
    expect(waves()).toEqual([1, 1, 50]);
  });

  it('shares nothing between requests that have no token', async () => {
    await finish([call(() => limited(60_000), { token: '' })]);
    expect(await finish([call(() => false, { token: '' })])).toEqual(['ok']);
  });

  it.each([
    ['tokens', 1000, (index) => ({ token: `token ${index}` })],
    ['endpoints of a token', 100, (index) => ({ path: path`/projects/${index}` })],
  ])('remembers a bounded number of %s, and has room again later', async (_, most, nth) => {
    const refuse = (index) => call(() => limited(60_000, false), nth(index));
    const next = (index) => call(() => false, nth(index));
    await finish(times(most + 1, refuse));
    expect(await finish([next(most - 1), next(most)])).toEqual([429, 'ok']);
    clock.time += 121_000;
    await finish([refuse(most)]);
    expect(await finish([next(most)])).toEqual([429]);
  });
});
