// What replicas pass through Redis: the ending of a task, and messages for calls that run elsewhere.
import { Redis } from 'ioredis';
import { newRedis, type Replica, startReplica, untilHealth } from '../replicas/deployment.js';
import { initialized, post } from '../support/by-hand.js';
import { describeWith } from '../support/programs.js';
import { useGitLab } from '../support/server.js';
import { cancel, execute, modern, rpc } from '../support/wire.js';

const gitlab = useGitLab();
const TASKS = { extensions: { 'io.modelcontextprotocol/tasks': {} } };

describeWith(['Redis'], 'two replicas', () => {
  let redis: Awaited<ReturnType<typeof newRedis>>;
  let replicas: Replica[];
  let spy: Redis;
  let a, b;

  beforeAll(async () => {
    redis = await newRedis();
    await redis.start();
    const args = ['--wait-timeout=200ms', '--rate-limit-rps=0.001', '--rate-limit-burst=30'];
    replicas = await Promise.all([0, 1].map(() => startReplica(gitlab, redis.url, args)));
    await untilHealth('ok', ...replicas);
    [a, b] = replicas.map(({ url }) => ({ url, token: gitlab.token }));
    spy = new Redis(redis.url);
  });
  afterAll(() => (spy.disconnect(), Promise.all([redis, ...replicas].map((each) => each.stop()))));

  const ask = async (sender, request) => (await (await post(sender, ...modern(request, {}, TASKS))).ended).at(-1);
  const setStatus = (status) =>
    void (gitlab.state.projects[0].pipelines.find(({ id }) => id === 41558).statuses = [status]);
  async function startTask() {
    setStatus('running');
    const { taskId } = (await ask(a, execute(1, 'pipeline.wait', { project_id: 1, pipeline_id: 41558 }))).result;
    return {
      get: (at) => ask(at, rpc(1, 'tasks/get', { taskId })),
      cancel: (at) => ask(at, rpc(1, 'tasks/cancel', { taskId })),
    };
  }
  const published = async () => Number(/cmdstat_publish:calls=(\d+)/.exec(await spy.info('commandstats'))?.[1] ?? 0);

  it('give the same ending of a task, whatever happens next, and Redis cannot read it', async () => {
    const task = await startTask();
    setStatus('success');
    const ended = await task.get(a);
    expect(ended.result).toMatchObject({
      status: 'completed',
      result: { structuredContent: { final_status: 'success' } },
    });
    setStatus('running');
    expect(await task.get(b)).toEqual(ended);
    await task.cancel(b);
    expect(await task.get(a)).toEqual(ended);

    const [key] = await spy.keys('*:task:*');
    const stored = await spy.get(key);
    expect(`${key} ${stored} ${Buffer.from(stored, 'base64')}`).not.toMatch(/41558|success/);
  });

  it('keep a task cancelled that was being read at that moment', async () => {
    const task = await startTask();
    setStatus('success');
    const poll = gitlab.hold('GET', '/projects/1/pipelines/*');
    const reading = task.get(a);
    await poll.arrived;
    await task.cancel(b);
    poll.release();
    expect([(await reading).result.status, (await task.get(b)).result.status]).toEqual(['cancelled', 'cancelled']);
  });

  it('forget a task whose ending Redis may have lost', async () => {
    const task = await startTask();
    await task.cancel(a);
    await spy.flushall();
    expect((await task.get(a)).error?.message).toContain('Task not found');
  });

  const stray = (length) => ({ id: crypto.randomUUID(), result: { text: 'x'.repeat(length) } });

  it('publish no stray response or cancel of 3 MB', async () => {
    const sender = await initialized({ ...a, token: 'large' });
    const before = await published();
    for (const message of [stray(3e6), cancel('x'.repeat(3e6))]) expect((await post(sender, message)).status).toBe(413);
    expect(await published()).toBe(before);
  });

  it('publish few long ones under any number of tokens, and still pass a cancel on', async () => {
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, n) => post({ ...a, token: `poser-${n}` }, stray(1e6))),
    );
    expect(replies.filter(({ status }) => status === 429).length).toBeGreaterThan(10);

    const sender = await initialized(b);
    const poll = gitlab.hold('GET', '/projects/1/repository/branches');
    await post(sender, execute(2, 'branch.list', { project_id: 1 }));
    await poll.arrived;
    await post({ ...sender, url: a.url }, cancel(2));
    await expect(poll.aborted).resolves.toBeUndefined();
  });

  it('hold one caller to the rate of calls', async () => {
    const sender = await initialized({ ...a, token: 'many' });
    const before = await published();
    for (let n = 0; n < 40; n++) await post(sender, n % 2 ? stray(1) : cancel(n));
    expect((await published()) - before).toBe(30);
  });
});
