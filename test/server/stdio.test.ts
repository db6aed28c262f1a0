import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { cleanEnv, launch, MAIN } from '../support/process.js';
import { useGitLab } from '../support/server.js';
import { cancel, execute, inbox, initialize, rpc } from '../support/wire.js';

const gitlab = useGitLab();
const env = () => ({ GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token });
const upload = { project_id: 1, filename: 'a.txt', content_base64: 'aGk=' };
const endless = { project_id: 1, pipeline_id: 41558, interval_seconds: 1 };

describe('raw', () => {
  let server, received;
  const write = (message) =>
    server.child.stdin.write(`${typeof message === 'string' ? message : JSON.stringify(message)}\n`);
  const reply = (id) => received.next((message) => message.id === id && !message.method);

  beforeEach(async () => {
    server = launch([], env());
    received = inbox(server.child.stdout);
    write(initialize());
    await reply('init');
  });
  afterEach(() => server.stop());

  it('returns each token with its JSON type, invents none, logs none, and answers a client that ignores pings', async () => {
    const tokens = [0, '', 7, '7', 'secret-token', undefined];
    tokens.forEach((token, id) => write(execute(id, 'project.upload', upload, token)));
    await Promise.all(tokens.map((_token, id) => reply(id)));
    expect(new Set(received.frames().map(({ progressToken }) => progressToken))).toEqual(new Set(tokens.slice(0, -1)));
    expect(received.frames()).toHaveLength(5);
    expect(server.stderr.join()).not.toContain('secret-token');
  });

  it('stops the call with id 0 at a cancel, with no result', async () => {
    const poll = gitlab.hold('GET', '/projects/1/pipelines/*');
    write(execute(0, 'pipeline.wait', endless, 'w'));
    await poll.arrived;
    write(cancel(0));
    await poll.aborted;
    write(execute(1, 'branch.list', { project_id: 1 }));
    await reply(1);
    expect(received.messages.map(({ id, method }) => method ?? id)).toEqual(['init', 'notifications/progress', 1]);
  });

  it('aborts and exits when stdin closes during a wait', async () => {
    const poll = gitlab.hold('GET', '/projects/1/pipelines/*');
    write(execute(1, 'pipeline.wait', endless));
    await poll.arrived;
    server.child.stdin.end();
    await poll.aborted;
    expect(await server.exited).toBe(0);
  });

  it('refuses malformed, oversized and over-nested messages, and goes on', async () => {
    const { id, ...big } = execute('big', 'project.upload', { ...upload, content_base64: 'A'.repeat(5_000_000) });
    write('{"jsonrpc": oops');
    write('\r');
    write({ ...big, id });
    write(`{"jsonrpc":"2.0","id":"deep","method":"ping","params":{"a":${'['.repeat(10_000)}${']'.repeat(10_000)}}}`);
    write({ id: 'odd', method: 'ping' });
    write(`\ufeff${JSON.stringify(rpc('last', 'ping'))}\r`);
    await reply('last');
    expect(received.messages.slice(1).map(({ id, error }) => [id, error?.message])).toEqual([
      [undefined, 'Parse error: the message is not valid JSON.'],
      ['big', expect.stringMatching(/larger than 4194304 bytes.*file_path/)],
      ['deep', 'The message nests more than 64 levels deep.'],
      ['odd', 'The message is not valid JSON-RPC for MCP.'],
      ['last', undefined],
    ]);
  });
});

it('gets the last frame to an SDK 1.x client in 200 of 200 calls, errors too, with no client-side error', async () => {
  const client = new Client({ name: 'old', version: '1' });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [MAIN], env: cleanEnv(env()), stderr: 'ignore' }),
  );
  const last = [];
  for (let n = 0; n < 200; n++) {
    const call =
      n % 2
        ? { action: 'project.upload', params: upload }
        : { action: 'job.wait', params: { project_id: 1, job_id: 9003 } };
    await client.callTool({ name: 'gitlab_execute_action', arguments: call }, undefined, {
      onprogress: ({ message }) => (last[n] = message),
    });
  }
  await client.close();
  expect(last).toEqual(
    Array(100).fill(['Polling job #9003 (attempt 1, status check)...', 'Read 2 bytes, uploading to GitLab']).flat(),
  );
  expect(errors).toEqual([]);
});
