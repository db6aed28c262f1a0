import { Client } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { launchHttp } from '../support/process.js';
import { httpWire, useGitLab, useServer } from '../support/server.js';
import { modern, rpc, send } from '../support/wire.js';

const gitlab = useGitLab();
const args = ['--wait-timeout=300ms'];
const pipeline = () => gitlab.state.projects[0].pipelines.find(({ id }) => id === 41558);
const wait = (more = {}) => ({
  name: 'gitlab_execute_action',
  arguments: { action: 'pipeline.wait', params: { project_id: 1, pipeline_id: 41558, ...more } },
});

let server;
const start = async () =>
  void (server = await launchHttp(args, { GITLAB_URL: gitlab.url, GITLAB_MCP_SIGNING_KEY: 'k'.repeat(32) }));
beforeAll(start);
afterAll(() => server.stop());

async function follower(token = gitlab.token): Promise<any> {
  const tasks = new TasksClientExtension();
  const client = new Client(
    { name: 'test', version: '1' },
    { extensions: [tasks], versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  await client.connect(httpWire(server.url, token));
  return tasks;
}

it('an SDK client follows a wait as a task across a server restart', async () => {
  const { task } = await (await follower()).callTool(wait());
  expect(task.status).toBe('working');
  expect(Buffer.from(task.taskId.split('.')[1], 'base64url').toString()).not.toContain(gitlab.token);

  await server.stop();
  await start();
  pipeline().statuses = ['running', 'success'];
  gitlab.on('GET', '/projects/1/pipelines/*', { status: 502, text: 'Bad gateway' }, { times: 1 });
  const seen = [];
  const done = await (
    await follower()
  ).waitFor(task.taskId, { pollIntervalMs: 0, onUpdate: ({ statusMessage }) => seen.push(statusMessage) });
  expect(seen).toEqual([expect.stringContaining('could not be read'), 'pipeline #41558 is still running.', undefined]);
  expect(done.result.structuredContent).toMatchObject({ final_status: 'success', timed_out: false });
});

it('completes with the error that the wait would have given', async () => {
  const tasks = await follower();
  const { task } = await tasks.callTool(wait());
  pipeline().statuses = ['failed'];
  expect(await tasks.get(task.taskId)).toMatchObject({ status: 'completed', result: { isError: true } });
});

it('never changes once it has ended', async () => {
  const tasks = await follower();
  const { taskId } = (await tasks.callTool(wait())).task;
  pipeline().statuses = ['success'];
  const ended = await tasks.get(taskId);
  pipeline().statuses = ['running'];
  expect([ended.status, await tasks.get(taskId)]).toEqual(['completed', ended]);
  await tasks.cancel(taskId);
  expect(await tasks.get(taskId)).toEqual(ended);
});

it('is hidden from other users, and can be cancelled by its own', async () => {
  const [tasks, theirs] = [await follower(), await follower(gitlab.tokens.otherUser)];
  const { taskId } = (await tasks.callTool(wait())).task;
  await expect(theirs.get(taskId)).rejects.toThrow('Task not found');
  await expect(theirs.cancel(taskId)).rejects.toThrow('Task not found');
  await expect(tasks.get(taskId.replace('v1.e', 'v1.f'))).rejects.toThrow('Task not found');
  expect((await tasks.get(taskId)).status).toBe('working');
  await tasks.cancel(taskId);
  expect((await tasks.get(taskId)).status).toBe('cancelled');
});

it("carries a poll's trace context on to GitLab", async () => {
  pipeline().statuses = ['running'];
  const { taskId } = (await (await follower()).callTool(wait())).task;
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  const poll = rpc(1, 'tasks/get', { taskId, _meta: { traceparent } });
  const [body, headers] = modern(poll, {}, { extensions: { 'io.modelcontextprotocol/tasks': {} } });
  await (
    await send(server.url, gitlab.token, body, headers)
  ).ended;
  expect(gitlab.requests.at(-1).headers.traceparent).toBe(traceparent);
});

it('is not offered when the caller names a timeout', async () => {
  const { result } = await (await follower()).callTool(wait({ timeout_seconds: 1 }));
  expect(result.structuredContent.timed_out).toBe(true);
});

describe('a client without the extension', () => {
  const plain = useServer(gitlab, { era: '2026', args });

  it('gets timed_out', async () => {
    expect((await plain.call('pipeline.wait', wait().arguments.params)).data.timed_out).toBe(true);
  });
});
