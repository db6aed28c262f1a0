// Each request goes to the replica that the test picks.
import { Redis } from 'ioredis';
import { tokenCaller } from '../../src/core/common/caller.js';
import { accept, cancelCall, initialized, round, startCall, textOf } from '../support/by-hand.js';
import { ANSWERS, confirm, startWizard, upToSummary, wizardRound } from '../support/issue-wizard.js';
import { launch } from '../support/process.js';
import { describeWith } from '../support/programs.js';
import { useGitLab, writes } from '../support/server.js';
import { healthOf, newRedis, PASSWORD, type Replica, startReplica, untilHealth } from './deployment.js';

const gitlab = useGitLab();
const BRANCHES = '/projects/:id/repository/branches';
const listBranches = (sender) => round(sender, 'branch.list', { project_id: 1 });

describeWith(['Redis'], 'replicas that share a Redis', () => {
  // At this rate no token comes back while the tests run.
  const LIMITS = ['--rate-limit-rps=0.001', '--rate-limit-burst=12', '--max-running-calls=2'];
  let redis: Awaited<ReturnType<typeof newRedis>>;
  let replicas: Replica[];
  /** One caller, new for each test, at each of the replicas. */
  let a, b, c;
  let callers = 0;

  beforeAll(async () => {
    redis = await newRedis();
    replicas = await Promise.all([0, 1, 2].map(() => startReplica(gitlab, redis.url, LIMITS)));
  });
  afterAll(() => Promise.all([redis, ...replicas].map((each) => each.stop())));
  beforeEach(() => {
    const token = `glpat-replicas-caller-${++callers}`;
    gitlab.state.tokens.push({ id: 9, token, user_id: 1, scopes: ['api'] });
    [a, b, c] = replicas.map(({ url }) => ({ url, token }));
  });

  async function withOther<Value>(args: string[], env: object, use: (sender, replica: Replica) => Promise<Value>) {
    const replica = await startReplica(gitlab, redis.url, args, env);
    return use({ ...a, url: replica.url }, replica).finally(replica.stop);
  }

  async function expectLiveWizardToWork() {
    const { session } = await initialized(c);
    const next = await startWizard({ ...a, session });
    for (const content of ANSWERS) await accept(b, await next(), content);
    expect((await next()).result.structuredContent.title).toBe(ANSWERS[0].title);
  }

  async function holdCall(sender) {
    const held = gitlab.hold('GET', BRANCHES);
    const next = await startCall(sender, 'branch.list', { project_id: 1 });
    await held.arrived;
    return { ...held, next };
  }

  it('start without it, serve ordinary calls, say what cannot work, and join it when it comes', async () => {
    expect(await healthOf(a)).toEqual({ code: 200, status: 'degraded' });
    expect((await listBranches(a)).isError).toBeUndefined();
    const next = await startWizard(await initialized(a));
    for (const result of [await wizardRound(a), (await next()).result])
      expect(textOf(result)).toMatch(/cannot use Redis.*Nothing was changed/);
    expect((await replicas[0].logged('Redis is unavailable')).error).toMatch(/ECONNREFUSED/);

    await redis.start();
    await untilHealth('ok', ...replicas);
    await expectLiveWizardToWork();
  });

  it('pass a cancel to the replica that runs the call, for its own caller only', async () => {
    const { session } = await initialized(a);
    const stranger = { token: gitlab.tokens.otherUser, session };
    const [mine, theirs] = [await holdCall({ ...a, session }), await holdCall({ ...a, ...stranger })];
    await cancelCall({ ...b, ...stranger });
    await theirs.aborted;
    mine.release();
    expect([await theirs.next(), (await mine.next()).result.isError]).toEqual([undefined, undefined]);
  });

  it("act once on a wizard's last round, wherever it is replayed", async () => {
    const summary = await upToSummary(a, b, c);
    const results = await Promise.all([a, b].map((sender) => confirm(sender, summary)));
    expect(results.filter(({ isError }) => !isError)).toHaveLength(1);
    expect(textOf(await confirm(c, summary))).toMatch(/already used/);
    expect(writes(gitlab)).toHaveLength(1);
  });

  it('count one rate', async () => {
    for (let turn = 0; turn < 4; turn++) for (const sender of [a, b, c]) await listBranches(sender);
    for (const sender of [a, b, c])
      expect(textOf(await listBranches(sender))).toMatch(/Rate limit.*Retry in \d{3,4} s/);
    expect(gitlab.requests).toHaveLength(12);
  });

  it('count running calls together', async () => {
    const [first, second] = [await holdCall(a), await holdCall(b)];
    for (const sender of [a, c]) expect(textOf(await listBranches(sender))).toMatch(/Too many running calls/);
    first.release();
    await first.next();
    // A replica answers first, and then tells the others that the call has ended.
    let result = await listBranches(c);
    while (/Too many running calls/.test(textOf(result))) result = await listBranches(c);
    expect(result.isError).toBeUndefined();
    second.release();
  });

  it("stop counting a dead replica's calls when its lease is over", async () => {
    const client = new Redis(redis.url);
    const held = await holdCall(a);
    const [key] = await client.keys(`*:usage:${tokenCaller(a.token).id}`);
    const usage = JSON.parse(await client.get(key));
    const addDead = (lapsesAt) =>
      client.set(key, JSON.stringify({ ...usage, running: { ...usage.running, dead: { count: 1, lapsesAt } } }));
    await addDead(Date.now() + 3600_000);
    expect(textOf(await listBranches(b))).toMatch(/Too many running calls/);
    await addDead(Date.now() - 1);
    expect((await listBranches(b)).isError).toBeUndefined();
    client.disconnect();
    held.release();
  });

  it("show it no token and none of a person's answers, and keep its password out of the log", async () => {
    const client = new Redis(redis.url);
    const monitor = await client.monitor();
    const seen: string[] = [];
    const over = new Promise((resolve) =>
      monitor.on('monitor', (_time, args) => (args[0] === 'echo' ? resolve(args) : seen.push(args.join(' ')))),
    );
    await expectLiveWizardToWork();
    await confirm(a, await upToSummary(a, b, c));
    await client.echo('over');
    await over;
    for (const connection of [client, monitor]) connection.disconnect();

    expect(seen.filter((command) => command.startsWith('publish'))).toHaveLength(3);
    expect(seen.join()).not.toMatch(new RegExp(`${a.token}|${ANSWERS[0].title}`));
    expect(replicas.flatMap(({ stderr }) => stderr).join()).not.toContain(PASSWORD.slice(0, 6));
  });

  it('pass over a message that they cannot read', async () => {
    const client = new Redis(redis.url);
    await client.publish((await replicas[0].logged('connected to Redis')).channel, 'not JSON');
    client.disconnect();
    await replicas[0].logged('could not be read');
    await expectLiveWizardToWork();
  });

  it('share nothing with another deployment on it', async () => {
    const summary = await upToSummary(a);
    const result = await withOther(['--public-url=https://other.example.com/mcp'], {}, (other) =>
      confirm(other, summary),
    );
    expect(result).toMatchObject({ code: -32602, message: expect.stringContaining('not signed by this server') });
  });

  it('say so in the log when it refuses their password', async () => {
    const env = { GITLAB_MCP_REDIS_URL: redis.url.replace('s3cret', 'mistaken') };
    await withOther([], env, async (sender, replica) => {
      expect((await replica.logged('Redis is unavailable')).error).toMatch(/WRONGPASS/);
      expect((await listBranches(sender)).isError).toBeUndefined();
      expect(replica.stderr.join()).not.toContain('mistaken');
    });
  });

  it('serve and start while it hangs, and recover', async () => {
    const summary = await upToSummary(a);
    redis.freeze();
    try {
      for (const { isError } of await Promise.all([a, b, c].map(listBranches))) expect(isError).toBeUndefined();
      expect(textOf(await confirm(b, summary))).toMatch(/cannot use Redis/);
      await untilHealth('degraded', ...replicas);
      expect((await withOther([], {}, listBranches)).isError).toBeUndefined();
    } finally {
      redis.thaw();
    }
    await untilHealth('ok', ...replicas);
    expect(writes(gitlab)).toEqual([]);
    await expectLiveWizardToWork();
  });

  it('refuse what they cannot pass on while it is away, keep their own limits, and count again when it returns', async () => {
    const { session } = await initialized(a);
    const next = await startWizard({ ...a, session });
    const question = await next();
    const held = await holdCall(a);
    await redis.stop();
    await untilHealth('degraded', ...replicas);

    for (const refusal of [await accept(b, question, ANSWERS[0]), await cancelCall({ ...b, session })]) {
      expect(refusal.status).toBe(503);
      expect((await refusal.ended)[0].error.message).toMatch(/cannot use Redis.*was not delivered/);
    }
    expect(textOf(await listBranches(a))).toMatch(/Too many running calls/);
    expect((await listBranches(b)).isError).toBeUndefined();

    await redis.start();
    await untilHealth('ok', ...replicas);
    expect(textOf(await listBranches(b))).toMatch(/Too many running calls/);
    held.release();
    await accept(b, question, ANSWERS[0]);
    for (const content of ANSWERS.slice(1)) await accept(c, await next(), content);
    expect((await next()).result.structuredContent.title).toBe(ANSWERS[0].title);
  });

  it.each([
    ['a random key', {}],
    ['a configured key', { GITLAB_MCP_SIGNING_KEY: 'k'.repeat(32) }],
  ])('do not create twice after it has come back empty, with %s', (_key, env) =>
    withOther([], env, async (sender) => {
      const summary = await upToSummary(sender);
      await confirm(sender, summary);
      await redis.stop();
      await untilHealth('degraded', sender, ...replicas);
      await redis.start();
      await untilHealth('ok', sender, ...replicas);

      expect(textOf(await confirm(sender, summary))).toMatch(/lost its record/);
      expect(writes(gitlab)).toHaveLength(1);
      expect((await confirm(sender, await upToSummary(sender))).isError).toBeUndefined();
    }),
  );
});

it.each(['http://:hunter2@127.0.0.1', 'redis://:hunter2/x@127.0.0.1', 'redis://127.0.0.1?password=hunter2'])(
  'refuses %s as the Redis URL, without repeating it',
  async (url) => {
    const { exited, stderr } = launch(['--http', `--redis-url=${url}`], { GITLAB_URL: gitlab.url });
    expect(await exited).toBe(2);
    expect(stderr.join()).toMatch(/--redis-url must be a URL such as/);
    expect(stderr.join()).not.toContain('hunter2');
  },
);
