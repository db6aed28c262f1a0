// Three processes of the built server on a real Redis.
import { Redis } from 'ioredis';
import { newRedis } from '../replicas/deployment.js';
import { post, startCall } from '../support/by-hand.js';
import { describeWith } from '../support/programs.js';
import { useGitLab } from '../support/server.js';
import { launchBroker, signIn } from '../support/sign-in.js';
import { execute } from '../support/wire.js';
import { call, exchangesAt, pairsAt, statusOf } from './setup.js';

const PUBLIC_URL = 'https://mcp.example.com/mcp';
const KEY = 'a key that is kept outside of Redis';

describeWith(['Redis'], 'three replicas', () => {
  const gitlab = useGitLab();
  let redis: Awaited<ReturnType<typeof newRedis>>;
  let replicas: Awaited<ReturnType<typeof launchBroker>>[];
  let turn = 0;

  const launch = () =>
    launchBroker(
      gitlab,
      ['--log-level=debug'],
      { GITLAB_MCP_REDIS_URL: redis.url, GITLAB_MCP_OAUTH_ENCRYPTION_KEY: KEY },
      PUBLIC_URL,
    );
  const nextUrl = () => replicas[turn++ % replicas.length].url;
  /** Each step goes to the next replica. */
  const signInAcross = () => signIn(PUBLIC_URL, { via: () => new URL(nextUrl()).origin });

  beforeAll(async () => {
    redis = await newRedis();
    await redis.start();
    replicas = await Promise.all([launch(), launch(), launch()]);
  });
  beforeEach(() => void (gitlab.state.oauth.applications[1].redirect_uri = 'https://mcp.example.com/oauth/callback'));
  afterAll(() => Promise.all([...replicas.map((replica) => replica.stop()), redis.stop()]));

  it('refresh once when a token expires under 20 calls and a wait, and show no GitLab token anywhere', async () => {
    const inspector = new Redis(redis.url);
    const monitor = await inspector.monitor();
    const commands: string[] = [];
    monitor.on('monitor', (_time, args) => commands.push(args.join(' ')));
    const client = await signInAcross();
    const sender = () => ({ url: nextUrl(), token: client.token });
    const [first] = pairsAt(gitlab);

    gitlab.state.projects[0].pipelines[0].statuses = ['running', 'success'];
    // All 21 requests are on their way to GitLab when the token expires.
    const poll = gitlab.hold('GET', '/projects/1/pipelines/41557', { skip: 1 });
    const wait = await startCall(sender(), 'pipeline.wait', { project_id: 1, pipeline_id: 41557 }, 'wait');
    const held = [poll, ...Array.from({ length: 20 }, () => gitlab.hold('GET', '/user'))];
    const calls = Array.from({ length: 20 }, async () => (await post(sender(), execute(1, 'user.current', {}))).ended);
    await Promise.all(held.map(({ arrived }) => arrived));
    first.expires_in = 0;
    for (const each of held) each.release();

    const replies = (await Promise.all(calls)).flat();
    expect(replies.map(({ result }) => result.structuredContent?.username)).toEqual(Array(20).fill('demo'));
    do replies.push(await wait());
    while (!replies.at(-1).result);
    expect(replies.at(-1).result.structuredContent.final_status).toBe('success');
    // One for the code, and one refresh.
    expect([exchangesAt(gitlab), pairsAt(gitlab).length]).toEqual([2, 1]);

    await inspector.echo('the end');
    while (!commands.includes('echo the end')) await new Promise((resolve) => monitor.once('monitor', resolve));
    for (const connection of [monitor, inspector]) connection.disconnect();
    const inRedis = commands.join('\n');
    expect(inRedis).toMatch(/:oauth:\S+ 1\./);
    const decoded = inRedis.match(/[\w+/]{40,}/g)!.map((part) => Buffer.from(part, 'base64').toString('latin1'));
    const kept = [inRedis, ...decoded, ...replicas.flatMap(({ stderr }) => stderr)].join('\n');
    const sent = JSON.stringify([replies, client.browser.seen]);
    for (const pair of [first, ...pairsAt(gitlab)])
      for (const secret of [pair.token, pair.refresh_token]) expect(kept + sent).not.toContain(secret);
    for (const secret of [client.token, client.tokens.refresh_token, KEY, 'gloas-']) expect(kept).not.toContain(secret);
  });

  it("give a client's refreshes at once the same answer", async () => {
    const client = await signInAcross();
    const spent = client.tokens.refresh_token;
    const replies = await Promise.all(Array.from({ length: 6 }, () => client.refresh(spent)));
    expect([...new Set(replies.map(({ status, text }) => status + text))]).toEqual([expect.stringMatching(/^200/)]);
    expect((await client.refresh()).status).toBe(200);
  });

  it('keep a sign-in through a restart, and all see it revoked', async () => {
    const client = await signInAcross();
    await replicas[0].stop();
    replicas[0] = await launch();
    expect((await call({ url: replicas[0].url, token: client.token })).structuredContent.username).toBe('demo');
    await client.revoke(client.tokens.refresh_token);
    for (const { url } of replicas) expect(await statusOf({ url, token: client.token })).toBe(401);
  });
});
