import { initialized, round, startCall, textOf } from '../support/by-hand.js';
import { startWizard } from '../support/issue-wizard.js';
import { launchHttp } from '../support/process.js';
import { useGitLab, writes } from '../support/server.js';
import { send } from '../support/wire.js';
import { healthOf } from './deployment.js';

const gitlab = useGitLab();
const WAIT = ['pipeline.wait', { project_id: 1, pipeline_id: 41558, timeout_seconds: 3600 }, 'wait'] as const;
const UPLOAD = ['project.upload', { project_id: 1, filename: 'a.txt', content_base64: 'aGVsbG8=' }] as const;

let server;
afterEach(() => server.stop());

async function start(...args: string[]) {
  server = await launchHttp(args, { GITLAB_URL: gitlab.url });
  return initialized({ url: server.url, token: gitlab.token });
}

async function terminate() {
  server.child.kill('SIGTERM');
  await server.logged('"draining"');
}

async function resultFrom(next) {
  for (let message; (message = await next());) if (message.result) return message.result;
}

it('on SIGTERM ends waits and questions at once, lets a transfer finish, closes streams and exits', async () => {
  const sender = await start('--stateless=false', '--shutdown-grace=1h');
  const stream = await send(sender.url, sender.token, undefined, { 'mcp-session-id': sender.session }, 'GET');
  const transfer = gitlab.hold('POST', '/projects/:id/uploads');
  const [wait, upload, wizard] = [
    await startCall(sender, ...WAIT),
    await startCall(sender, ...UPLOAD),
    await startWizard(sender),
  ];
  await Promise.all([wait(), wizard(), transfer.arrived]);

  await terminate();
  expect(await healthOf(server)).toEqual({ code: 503, status: 'draining' });
  const waited = await resultFrom(wait);
  expect(waited.isError).toBeUndefined();
  expect(waited.structuredContent).toMatchObject({
    timed_out: true,
    next_steps: [expect.stringContaining('pipeline.wait')],
  });
  expect(textOf(await resultFrom(wizard))).toMatch(/shutting down. Nothing was created/);

  transfer.release();
  expect((await resultFrom(upload)).structuredContent.markdown).toContain('a.txt');
  await stream.ended;
  expect(await server.exited).toBe(0);
  expect(writes(gitlab)).toHaveLength(1);
});

it('stops a transfer that outlasts the grace period, and tells its caller', async () => {
  const transfer = gitlab.hold('POST', '/projects/:id/uploads');
  const upload = await startCall(await start('--shutdown-grace=10ms'), ...UPLOAD);
  await transfer.arrived;
  await terminate();
  expect(textOf(await resultFrom(upload))).toMatch(/shutting down. A write may have taken effect/);
  await transfer.aborted;
  expect(await server.exited).toBe(0);
});

it('goes on serving during --drain-delay, while /health says to stay away', async () => {
  const { url, token } = await start('--drain-delay=1h');
  expect(await healthOf(server)).toEqual({ code: 200, status: 'ok' });
  await terminate();
  expect(await healthOf(server)).toEqual({ code: 503, status: 'draining' });
  const { structuredContent } = await round({ url, token }, 'pipeline.wait', {
    project_id: 1,
    pipeline_id: 41557,
    interval_seconds: 1,
  });
  expect(structuredContent.final_status).toBe('success');
});
