import { initialized, post, startCall } from '../support/by-hand.js';
import { describeWith } from '../support/programs.js';
import { connect, httpWire, useGitLab, writes } from '../support/server.js';
import { execute } from '../support/wire.js';
import { newRedis, type Replica, startNginx, startReplica } from './deployment.js';

const gitlab = useGitLab();

describeWith(['Redis', 'nginx'], 'three replicas behind nginx in round robin', () => {
  let redis, nginx;
  let replicas: Replica[];

  beforeAll(async () => {
    redis = await newRedis();
    await redis.start();
    replicas = await Promise.all([0, 1, 2].map(() => startReplica(gitlab, redis.url)));
    nginx = await startNginx(replicas);
  });
  afterAll(() => Promise.all([nginx, redis, ...replicas].map((each) => each?.stop())));

  describe.each(['2025', '2026'] as const)('for a client of %s', (era) => {
    const newClient = () => connect(httpWire(nginx.url, gitlab.token), { era });

    it('deliver a frame while its call is still running, and take the cancel', async () => {
      const poll = gitlab.hold('GET', '/projects/1/pipelines/41558');
      const cancel = new AbortController();
      const frames = [];
      const onFrame = (frame) => void (frames.push(frame), poll.arrived.then(() => cancel.abort()));
      const wait = (await newClient()).call(
        'pipeline.wait',
        { project_id: 1, pipeline_id: 41558 },
        { signal: cancel.signal, onFrame },
      );
      await expect(wait).rejects.toThrow();
      await poll.aborted;
      expect(frames).toEqual([{ progress: 1, message: expect.stringContaining('#41558') }]);
    });

    it('run a wizard, with each of its frames once', async () => {
      const answer = () => ({ action: 'accept', content: { title: 'Through nginx', confirmed: true } });
      const { frames, data } = await (
        await newClient()
      ).call('interactive.issue_create', { project_id: 1 }, { answer });
      expect(frames.map(({ progress }) => progress)).toEqual([0, 1, 2, 3, 4]);
      expect(data.title).toBe('Through nginx');
      expect(writes(gitlab)).toHaveLength(1);
    });
  });

  // Last, since it leaves two replicas.
  it("lose only a killed replica's own calls, and create nothing twice", async () => {
    const sender = await initialized({ url: nginx.url, token: gitlab.token });
    // GitLab creates each issue at once, and holds back its answer.
    const releases: (() => void)[] = [];
    const allCreated = new Promise<void>((resolve) => {
      const holdAnswer = async (_request, usual) => {
        const reply = await usual();
        await new Promise<void>((release) => releases.push(release) === 3 && resolve());
        return reply;
      };
      gitlab.on('POST', '/projects/:id/issues', holdAnswer, { times: 3 });
    });
    // With a JSON reply nothing has reached nginx when the replica dies, so it is free to try another.
    const creates = ['a', 'b', 'c'].map((title) =>
      post(sender, execute(title, 'issue.create', { project_id: 1, title }), { accept: 'application/json' }),
    );
    await allCreated;
    await replicas[0].stop();
    for (const release of releases) release();

    expect((await Promise.all(creates)).map(({ status }) => status).sort()).toEqual([200, 200, 502]);
    for (let call = 0; call < 3; call++) {
      const next = await startCall(sender, 'branch.list', { project_id: 1 });
      expect((await next()).result.isError).toBeUndefined();
    }
    expect(gitlab.state.projects[0].issues.map(({ title }) => title).sort()).toEqual(['a', 'b', 'c']);
  });
});
