import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as HttpTransport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { parse } from 'yaml';
import { AddedTokens } from '../../conformance/record/tokens.js';
import { Redactor } from '../../conformance/report/redact.js';
import { startStandIn } from '../../src/stand-in/index.js';
import { FAULTY, folder, gate, GATE, newFile, newPath, node, SERVER, withListener } from './gate.js';
import { listen, onHttp, onStdio, replay } from './in-process.js';

const gitlab = await startStandIn({ basePath: '/gitlab' });
afterEach(() => gitlab.reset());
afterAll(() => gitlab.close());

const execute = (action: string, params: object) => ({
  name: 'gitlab_execute_action',
  arguments: { action, params: { project_id: 'demo/app', ...params } },
});
const recorder = (out: string) => [
  GATE,
  'record',
  '--out',
  out,
  '--gitlab',
  gitlab.url,
  '--',
  process.execPath,
  SERVER,
];
const read = (file: string) => parse(readFileSync(file, 'utf8'));

async function expectGreen(file: string, ...flags: string[]) {
  const { code, stdout } = await gate(['replay', file, '--mode', 'stdio,sse-stateless', '--surface', 'meta', ...flags]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Conforms: 4 passed (')]);
}

test("a session recorded from Inspector's CLI replays green, and holds no credential", async () => {
  const out = newPath('inspector.yaml');
  const server = { command: process.execPath, args: recorder(out), env: { GITLAB_TOKEN: gitlab.token } };
  const config = newFile('mcp.json', JSON.stringify({ mcpServers: { gitlab: server } }));
  const inspector = ['node_modules/.bin/mcp-inspector', '--cli', '--config', config, '--server', 'gitlab'];
  const call = ['--method', 'tools/call', '--tool-name', 'gitlab_execute_action', '--tool-arg'];
  const args = ['action=project.transfer', 'confirm=true', 'params={"project_id":"demo/app","namespace":"platform"}'];
  const { stdout, stderr } = await node([...inspector, ...call, ...args], { HOME: folder });
  expect(stdout || stderr).toContain('platform/app');

  expect(read(out).gitlab).toMatchObject({
    replies: [{ json: { path_with_namespace: 'platform/app', runners_token: '[redacted]' } }],
    requests: [{ request: 'PUT /projects/demo%2Fapp/transfer', body: { namespace: 'platform' } }],
  });
  expect(readFileSync(out, 'utf8')).toMatch(/^# The client sent no progress token, so the recorder added one/);
  expect(read(out).calls[0]).toMatchObject({ token: 'recorded-1' });
  expect(readFileSync(out, 'utf8')).not.toMatch(/glpat|GR1348941/);
  await expectGreen(out);
});

test('on stdio, a byte series is written as its rule, and a cancel lands on the same request', async () => {
  const out = newPath('stdio.yaml');
  const client = new Client1({ name: 'test', version: '1' });
  const env = { GITLAB_TOKEN: gitlab.token };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: recorder(out), env, stderr: 'ignore' }),
  );
  const content_base64 = Buffer.alloc(500_000).toString('base64');
  await client.callTool(execute('project.upload', { filename: 'a.bin', content_base64 }), undefined, {
    onprogress() {},
  });

  const poll = gitlab.hold('GET', '*/pipelines/41558');
  const stop = new AbortController();
  let onprogress!: () => void;
  const framed = new Promise<void>((resolve) => (onprogress = resolve));
  const wait = client.callTool(execute('pipeline.wait', { pipeline_id: 41558 }), undefined, {
    onprogress,
    signal: stop.signal,
  });
  await Promise.all([poll.arrived, framed]);
  stop.abort();
  await Promise.allSettled([wait, poll.aborted]);
  await client.close();

  const [upload, cancelled] = read(out).calls;
  expect(upload.steps).toMatchObject([{ series: { step: 65536, size: 500_000 } }, { result: 'ok' }]);
  expect(cancelled.steps).toMatchObject([{ progress: 1 }, { held: 'request-2' }, 'cancel', { aborted: 'request-2' }]);
  await expectGreen(out);
});

test.each(['legacy', { pin: '2026-07-28' }])('over HTTP (%j), a wizard is one call with its answers', async (mode) => {
  const out = newPath('http.json');
  const answers = [{ title: 'Recorded' }, { labels: 'bug' }, { confirmed: true }];
  async function useWizard(url: string) {
    const options = { capabilities: { elicitation: {} }, versionNegotiation: { mode } };
    const client = new Client({ name: 'test', version: '1' }, options as any);
    const left = [...answers];
    client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: left.shift() as any }));
    const requestInit = { headers: { authorization: `Bearer ${gitlab.token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
    await client.callTool(execute('interactive.issue_create', {}), { onprogress() {} });
    await client.close();
  }
  await withListener(
    [SERVER, '--http', '--http-addr=127.0.0.1:0'],
    (url) => withListener([GATE, 'record', '--out', out, '--url', url], useWizard),
    { GITLAB_URL: gitlab.url },
  );

  const [call, ...others] = read(out).calls;
  expect(others).toEqual([]);
  expect(call.steps.map((step: any) => step.progress ?? step.answer ?? step.result)).toEqual([
    0,
    answers[0],
    1,
    answers[1],
    2,
    answers[2],
    3,
    4,
    'ok',
  ]);
  await expectGreen(out);
});

test('secrets that a server repeats are stripped, and its receipt for a cancel does not fail the replay', async () => {
  const out = newPath('any-server.yaml');
  const server = [process.execPath, FAULTY, 'cancel-receipt', '--api-key', 'from-a-flag'];
  const client = new Client1({ name: 'test', version: '1' });
  const args = [GATE, 'record', '--out', out, '--', ...server];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  const receipt = new Promise((resolve) => (client.onerror = resolve));
  const stop = new AbortController();
  const input = { step_ms: 1000, password: 'from-an-argument', message: 'from-an-argument, from-a-flag' };
  const options = { onprogress: () => stop.abort(), signal: stop.signal };
  await Promise.allSettled([client.callTool({ name: 'work', arguments: input }, undefined, options), receipt]);
  await client.close();

  expect(readFileSync(out, 'utf8')).not.toContain('from-a');
  expect(read(out).calls[0].steps).toEqual([{ progress: 1, total: 4, message: '[redacted], [redacted]' }, 'cancel']);
  const { code, stdout } = await gate(['replay', out, '--', ...server]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Conforms: 1 passed')]);
});

/** Calls `work` with no token, and gives what the client took for errors, such as a frame that it did not ask for. */
async function callWithoutToken(transport: any) {
  const client = new Client1({ name: 'test', version: '1' });
  const errors: Error[] = [];
  await client.connect(transport);
  client.onerror = (error) => void errors.push(error);
  await client.callTool({ name: 'work', arguments: { step_ms: 1 } });
  const seen = [...errors];
  await client.close();
  return seen;
}

test('a call without a token gets one, whose frames the client never sees, and any upstream is recorded', async () => {
  const out = `${newPath('new-folder')}/upstream.yaml`;
  const asked: unknown[] = [];
  const orders = await listen(
    createServer(({ url }, response) => {
      asked.push(url);
      response.writeHead(200, { 'content-type': 'application/xml', 'set-cookie': 'a=b' }).end('<order/>');
    }),
  );
  const args = [
    GATE,
    'record',
    '--out',
    out,
    '--upstream',
    `ORDERS_URL=${orders}/v2`,
    '--',
    ...onStdio('none').command,
  ];
  const transport = new StdioClientTransport({ command: process.execPath, args, stderr: 'pipe' });
  const said = text(transport.stderr as any);
  expect(await callWithoutToken(transport)).toEqual([]);
  expect(await said).toContain('so the recorder added one');

  const { calls, upstreams } = read(out);
  expect(calls[0].steps.map((step: any) => step.progress ?? step.result)).toEqual([1, 2, 3, 4, 'ok']);
  const reply = {
    request: 'GET /orders/1',
    times: 1,
    status: 200,
    headers: { 'content-type': 'application/xml' },
    text: '<order/>',
  };
  expect([upstreams.ORDERS_URL.replies[0], upstreams.ORDERS_URL.requests.length]).toEqual([reply, 4]);
  expect((await replay(onHttp('none'), [out])).code).toBe(0);
  expect(asked).toEqual([1, 2, 3, 4].map((step) => `/v2/orders/${step}`));
});

test.each([
  ['--loose', [{ frames: { total: 4 } }, { result: 'ok' }], 'so the recorder added one'],
  ['--no-add-token', [{ result: 'ok' }], 'this session tests no progress'],
])('over HTTP with %s, a call without a token is recorded', async (flag, steps, remark) => {
  const out = newPath('tokenless.yaml');
  const args = [GATE, 'record', '--out', out, flag, '--url', await listen(onHttp('none').app({}))];
  expect(await withListener(args, (url) => callWithoutToken(new HttpTransport1(new URL(url))))).toEqual([]);
  expect([read(out).calls[0].steps, readFileSync(out, 'utf8')]).toEqual([steps, expect.stringContaining(remark)]);
});

test.each([
  [
    '{"id":1234567890123456789}',
    ',"_meta":{}',
    '{"arguments":{"id":1234567890123456789},"_meta":{"progressToken":"recorded-1"}}',
  ],
  ['{"_meta":{}}', '', '{"_meta":{"progressToken":"recorded-1"},"arguments":{"_meta":{}}}'],
  ['{}', ',"_meta":{"a":1}', '{"arguments":{},"_meta":{"progressToken":"recorded-1","a":1}}'],
  ['{}', ',"_meta":{"progressToken":0}', '{"arguments":{},"_meta":{"progressToken":0}}'],
])('adding a token leaves the arguments %s and the rest%s as they were sent', (args, meta, params) => {
  const call = (text: string) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${text}}`;
  expect(new AddedTokens(() => {}).addTo(call(`{"arguments":${args}${meta}}`))).toBe(call(params));
});

test('an existing file is not replaced unasked', async () => {
  const out = newFile('kept.yaml', 'mine');
  const child = spawn(process.execPath, recorder(out), { stdio: 'ignore' });
  expect([(await once(child, 'exit'))[0], readFileSync(out, 'utf8')]).toEqual([2, 'mine']);
});

test.each([
  [{ note: 'use opaque-secret-1 here' }, { note: 'use [redacted] here' }],
  [{ text: `glpat-${'a'.repeat(20)}` }, { text: '[redacted]' }],
  [{ import_url: 'https://me:pw@example.com/a.git' }, { import_url: 'https://[redacted]@example.com/a.git' }],
  [
    { file: { url: 'https://s3/x?X-Amz-Signature=abc&a=1' } },
    { file: { url: 'https://s3/x?X-Amz-Signature=[redacted]&a=1' } },
  ],
  [[{ key: 'DB', value: 'pw', password: 'pw' }], [{ key: 'DB', value: '[redacted]', password: '[redacted]' }]],
  [
    { credentials: { user: 'me' }, secretKey: 'k' },
    { credentials: { user: '[redacted]' }, secretKey: '[redacted]' },
  ],
  [{ log: `-H "Authorization: Bearer ${'b'.repeat(20)}"` }, { log: '-H "Authorization: Bearer [redacted]"' }],
  [{ pem: '-----BEGIN EC PRIVATE KEY-----\nabc\n-----END EC PRIVATE KEY-----\n' }, { pem: '[redacted]\n' }],
  [{ project_id: 'global-configuration-for-all-teams' }, undefined],
  [{ page_token: 'main', link: '<http://h/?page_token=main>' }, undefined],
])('redacts %j', (given, redacted) => {
  const redactor = new Redactor();
  redactor.learn({ authorization: 'Bearer opaque-secret-1', HOME: '/home/someone' });
  expect(redactor.value(given)).toEqual(redacted ?? given);
});
