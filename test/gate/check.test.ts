// There is no describe here, since jest runs side by side only the tests of one block.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { RULE_IDS } from '../../conformance/check/rules.js';
import { planOf } from '../../conformance/run/plan.js';
import { run } from '../../conformance/run/run.js';
import { FAULTY, gate, GATE, newPath, node, PLAIN_SDK, withListener } from './gate.js';
import { judge, LEGACY, listen, MODERN, NEED_TIME, ON, onHttp, onStdio, QUICK, testAll } from './in-process.js';

const SPEC = 'https://modelcontextprotocol.io/specification';
const orders = await listen(createServer((_, response) => response.end('{}')));
const WATCHED = { upstreams: { ORDERS_URL: orders } };

/** Tasks have a file of their own, and stdio has only one stream. */
const FAULTS = RULE_IDS.filter((id) => id !== 'task-stays-ended').flatMap((id) => [
  [id, 'http'],
  ...(id === 'own-stream' ? [] : [[id, 'stdio']]),
]) as [string, 'stdio' | 'http'][];

async function failsOnly(id: string, transport: 'stdio' | 'http') {
  const server = { ...ON[transport](id), ...(id === 'work-stops' && WATCHED) };
  const slow = [...NEED_TIME, 'work-stops', 'own-stream', 'no-crossing'].includes(id);
  const { code, rows } = await judge(server, slow ? {} : QUICK);
  expect([code, rows('fail')]).toEqual([1, [id]]);
}
const title = 'a server with the fault %s fails that rule and no other, on %s';
testAll(
  title,
  FAULTS.filter(([, transport]) => transport === 'http'),
  failsOnly,
);
test.concurrent.each(FAULTS.filter(([, transport]) => transport === 'stdio'))(title, failsOnly);

test.concurrent.each([
  ['reads no cancel while it works', onStdio('blocking'), {}, 'none-after-cancel'],
  ['hides its frames after a cancel, but then sends the result', onHttp('finishes-silently'), {}, 'none-after-cancel'],
  ['shares a counter between calls', onHttp('shared-counter'), {}, 'no-crossing'],
  ['prints as it exits', onStdio('farewell'), QUICK, 'json-rpc-only'],
  ['answers twice', onHttp('two-results'), QUICK, 'message-shape'],
])('a server that %s fails', async (_, server, options, rule) => {
  const { code, rows } = await judge(server, options);
  expect([code, rows('fail')]).toEqual([1, [rule]]);
});

testAll(
  'a server that %s conforms',
  [
    ['takes one call at a time', onHttp('one-at-a-time'), {}],
    ['raises its total with each frame', onHttp('growing-total'), {}],
    ['acknowledges a cancel with an error', onHttp('cancel-receipt'), {}],
    ['has CR and U+2028 in its JSON', onStdio('loose-json'), { message: 'a\u2028b' }],
    ['holds back the headers of its GET stream', onHttp('quiet-get'), {}],
  ],
  async (_, server, args) => {
    const { code, text } = await judge(server, { tools: [{ name: 'work', arguments: args }] });
    expect(code === 0 ? '' : text).toBe('');
  },
);

// Exit 0 means that the rules were tested.

test.concurrent.each(['cached', 'once-only'])('a tool that is %s is not judged, and not blamed', async (oddity) => {
  const { code, text } = await judge(onHttp(oddity), QUICK);
  expect([code, text]).toEqual([2, expect.stringContaining('only the first call sent frames')]);
});

test.concurrent('a tool without frames is not judged', async () => {
  const { code, rows, text } = await judge(onHttp('silent'), QUICK);
  expect([code, rows('pass')]).toEqual([2, []]);
  expect(text).toContain('the tool sent no frames');
});

test.concurrent('a tool that fails after its frames is not judged, and its traceback keeps its lines', async () => {
  const waivers = NEED_TIME.map((rule) => ({ rule, reason: 'Quick' }));
  const { code, rows, text } = await judge(onHttp('fails-late'), { ...QUICK, waivers });
  expect([code, rows('pass'), rows('waived')]).toEqual([2, [], []]);
  expect(text).toMatch(/the call failed.*\n {2}│ Traceback.*\n {2}│ {3}File "work.py", line 3\n {2}│ KeyError\n/);
});

test.concurrent.each(['2025-06-18', MODERN])('%s must be spoken if it is asked for by name', async (revision) => {
  const { code, text } = await judge(onHttp('none'), { ...QUICK, revisions: [revision] });
  expect([code, text]).toEqual([2, expect.stringContaining(`does not speak ${revision}`)]);
});

test.concurrent('a server that speaks no revision is not covered by one that conforms', async () => {
  const servers = { good: onHttp('none'), mute: onHttp('none', ['2099-01-01']) };
  const { code, outcomes } = await judge({}, { servers, revisions: undefined });
  const statuses = (server: string) => new Set(outcomes.flatMap((o) => (o.cell.server === server ? o.status : [])));
  expect([code, statuses('good'), statuses('mute')]).toEqual([2, new Set(['pass', 'n/a']), new Set(['unjudged'])]);
});

// A verdict says what it proved.

test.concurrent('without an upstream, that is only silence', async () => {
  const { code, text, outcome } = await judge(onHttp('work-stops'));
  expect([code, outcome('work-stops').status]).toEqual([0, 'n/a']);
  expect(text).toContain('✓ none-after-cancel: only silence was seen');
});

testAll(
  'with one, the fault %s in %s gives %s',
  [
    ['none', LEGACY, 'pass'],
    ['none', MODERN, 'pass'],
    ['work-stops', MODERN, 'fail'],
  ],
  async (fault, revision, status) => {
    const { outcome, text } = await judge({ ...onHttp(fault, [revision]), ...WATCHED }, { revisions: [revision] });
    expect(outcome('work-stops').status).toBe(status);
    expect(text).not.toContain('only silence');
    expect(/✗ no request +\| upstream: GET \/orders\/4 sent/.test(text)).toBe(status === 'fail');
  },
);

test.concurrent('an upstream that the tool does not use proves nothing', async () => {
  const { code, rows } = await judge({ ...onHttp('none'), upstreams: { OTHER_URL: orders } });
  expect([code, rows('unjudged')]).toEqual([2, ['work-stops']]);
});

test.concurrent('another revision than the one asked for is named, and linked', async () => {
  const { text, outcome } = await judge(onHttp('increasing', ['2025-06-18']), { revisions: undefined });
  expect(text).toContain('the server offered 2025-06-18 in place of 2025-11-25');
  expect(outcome('increasing').basis!.source).toBe(`${SPEC}/2025-06-18/basic/utilities/progress`);
});

const SHOULD = 'gate rule, after a protocol SHOULD';
testAll(
  'the fault %s, on %s in %s, breaks %s as a %s',
  [
    ['none-after-cancel', 'http', LEGACY, 'none-after-cancel', SHOULD, 'basic/utilities/cancellation'],
    ['cancel-receipt', 'stdio', MODERN, 'none-after-cancel', 'protocol MUST', 'basic/transports/stdio#cancellation'],
    ['json-rpc-only', 'http', LEGACY, 'json-rpc-only', 'protocol MUST', 'basic/index#messages'],
    ['increasing', 'http', MODERN, 'increasing', 'protocol MUST', 'basic/patterns/progress'],
    ['own-stream', 'http', LEGACY, 'own-stream', SHOULD, 'basic/transports#streamable-http'],
    [
      'own-stream',
      'http',
      MODERN,
      'own-stream',
      'protocol MUST',
      'basic/transports/streamable-http#receiving-messages',
    ],
    ['one-bar', 'http', LEGACY, 'no-crossing', 'gate rule', ''],
  ],
  async (fault, transport, revision, rule, level, page) => {
    const server = transport === 'stdio' ? onStdio(fault, { REVISIONS: revision }) : onHttp(fault, [revision]);
    const { rows, outcome, text } = await judge(server, { revisions: [revision] });
    const source = page ? `${SPEC}/${revision}/${page}` : 'docs/gate-rules.md';
    expect([rows('fail'), outcome(rule).basis]).toEqual([[rule], { level, source }]);
    expect(text.includes('MUST')).toBe(level === 'protocol MUST');
    expect(/on another call's\s+(\| )?stream/.test(text)).toBe(fault === 'own-stream');
  },
);

test.concurrent('calls that disturb each other on a running server are made again one by one', async () => {
  const url = `${await listen(onHttp('no-crossing').app({}))}/mcp`;
  const { rows, text } = await judge({ url }, { tools: [{ name: 'work', arguments: { step_ms: 150 } }] });
  expect(rows('fail')).toEqual(['no-crossing']);
  expect(text).toContain('so they were made again one by one');
});

// On the SDKs.

const sdk = (major: string, transport: string, options = {}) =>
  transport === 'stdio'
    ? judge({ command: [process.execPath, PLAIN_SDK, major] }, options)
    : withListener([PLAIN_SDK, major, `--${transport}`], (url) => judge({ url }, options));

test.concurrent.each([
  ['1', 'stdio', 1],
  ['1', 'http', 1],
  ['2', 'stdio', 2],
  ['2', 'http', 2],
])('a correct server on SDK %s passes every rule, on %s', async (major, transport, revisions) => {
  const { code, rows, outcomes, text } = await sdk(major, transport, { revisions: undefined });
  const moot = ['work-stops', 'task-stays-ended', transport === 'stdio' && 'own-stream'];
  expect([code, rows('pass')]).toEqual([0, RULE_IDS.filter((id) => !moot.includes(id))]);
  expect(outcomes.filter(({ row, status }) => row === 'token-echo' && status === 'pass')).toHaveLength(revisions);
  expect(text.includes('closing the stream is the cancel')).toBe(major === '2' && transport === 'http');
});

test.concurrent.each(['1', '2'])('the stock stateless handler of SDK %s misses cancels', async (major) => {
  const { code, rows, text } = await sdk(major, 'stateless');
  expect([code, rows('fail')]).toEqual([1, ['none-after-cancel', 'no-final-after-cancel']]);
  expect(text).toContain('misses every cancel');
});

/** A process that nobody has reaped yet has ended all the same. */
function hasEnded(pid: string) {
  try {
    process.kill(Number(pid), 0);
    return / [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return true;
  }
}

// On the command line.

const check = (flags: string[], env = {}) => gate(['check', '--revision', LEGACY, ...flags], { env });
const stdio = (fault: string) => ['--', process.execPath, FAULTY, fault];
const launch = (fault: string) => ['--launch', `"${process.execPath}" "${FAULTY}" ${fault} --http {port}`];

test.concurrent.each([
  ['hang', '3', 'no result within 3 s'],
  ['crash', '40', 'the server exited with code 3'],
  ['throws', '40', /its log ends:\n(.*\n)* {2}│ SyntaxError.*\n {2}│ +at JSON.parse/],
  ['flood', '40', 'the server flooded'],
])('a server that does %s gets a verdict, and nothing of it is left', async (fault, timeout, words) => {
  const PID_FILE = newPath('pids');
  const flags = ['--tool', 'work', '--timeout', timeout, '--jobs', '1', ...stdio(fault)];
  const { code, stdout } = await check(flags, { PID_FILE });
  expect([code, stdout]).toEqual([2, expect.stringMatching(words)]);
  const pids = readFileSync(PID_FILE, 'utf8').trim().split('\n');
  expect(pids.map(hasEnded)).toEqual([true, true]);
});

test.concurrent.each([
  ['hang', '3', 'no result within 3 s'],
  ['crash', '40', 'before the result|failed: '],
  ['flood-of-bytes', '40', 'the server flooded'],
])('an HTTP server with a %s gets a verdict', async (fault, timeout, words) => {
  const { code, stdout } = await check(['--tool', 'work', '--timeout', timeout, '--jobs', '1', ...launch(fault)]);
  expect([code, stdout]).toEqual([2, expect.stringMatching(words)]);
});

test.concurrent('every tool is checked on every server, with its own arguments', async () => {
  const CALL_FILE = newPath('calls');
  const tools = [
    '--tool',
    'work',
    '--args',
    '{"message": "first"}',
    '--tool',
    'work',
    '--args',
    '{"message": "second"}',
  ];
  const { code, stdout, report } = await check([...tools, ...launch('none'), ...stdio('none')], { CALL_FILE });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^This calls each of work, work #2 up to 14 times/)]);
  const seen = report.timelines.map(({ cell, events }: any) => `${cell.tool} ${cell.mode} ${events[0].text}`);
  expect([...new Set(seen.filter((line: string) => line.includes('1/4')))]).toEqual([
    'work stdio 1/4 "first"',
    'work http 1/4 "first"',
    'work #2 stdio 1/4 "second"',
    'work #2 http 1/4 "second"',
  ]);
  expect(readFileSync(CALL_FILE, 'utf8')).toMatch(/^(work\n){28,}$/);
});

test.concurrent('a waived rule does not fail the run, and is not counted as passed', async () => {
  const { code, rows } = await check(['--tool', 'work', '--waive', 'within-total,live', ...stdio('within-total')]);
  expect([code, rows('waived')]).toEqual([0, ['within-total']]);
});

test.concurrent('a command that does not exist is named, and not taken for a revision that it lacks', async () => {
  const { code, stdout } = await gate(['check', '--tool', 'work', '--', 'no-such-program']);
  expect([code, stdout]).toEqual([2, expect.stringContaining('could not start no-such-program')]);
  expect(stdout).not.toContain('does not speak');
});

test.concurrent.each([
  [['--tool', 'x'], 'name one server'],
  [['--tool', 'x', '--args', '[1]', '--', 'node'], 'Expected a JSON object'],
  [['--tool', 'x', '--waive', 'nope', '--', 'node'], 'Expected one of token-echo'],
  [['--tool', 'x', '--url', 'localhost:1'], 'Expected a URL'],
  [['--tool', 'x', '--header', 'Bearer hunter2', '--', 'node'], '--header takes "Name: value"'],
  [['--tool', 'x', '--upstream', 'http://me:hunter2@127.0.0.1', '--', 'node'], '--upstream takes VARIABLE=URL'],
])('check %j is refused', async (args, words) => {
  const { code, stderr } = await node([GATE, 'check', ...args]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(stderr).not.toContain('hunter2');
});

// It blocks this process, so it runs alone.
test('a machine that stalls while each cancel is on its way leaves the rule open, and does not fail it', async () => {
  const command = [process.execPath, FAULTY, 'blocking'];
  const plan = planOf({
    servers: [{ target: { argv: command }, mode: 'stdio', headers: {}, upstreams: [] }],
    tools: [{ name: 'work', label: 'work', arguments: { step_ms: 60 } }],
    revisions: [LEGACY],
    inFlightMs: 50,
    jobs: 1,
    trace({ message }) {
      if (message.method === 'notifications/cancelled')
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
    },
  });
  const { outcomes, timelines } = await run('check', plan);
  expect(outcomes.find(({ row }) => row === 'none-after-cancel')).toMatchObject({ status: 'unjudged' });
  expect(timelines.filter(({ title }) => title.includes('gate-cancel'))).toHaveLength(3);
});

// Each runs alone: beside the others this process stalls, and the gate cannot tell a quick tool from a slow one.

test('a quick tool on a server that misses cancels is not judged, unless the rules are waived', async () => {
  const options = { tools: [{ name: 'work', arguments: { step_ms: 0 } }] };
  const { code, rows, text } = await judge(onHttp('work-stops'), options);
  expect([code, rows('unjudged')]).toEqual([2, NEED_TIME]);
  expect(text).toMatch(/make it report for over 300 ms, or waive the rule\n.*make it run for over 400 ms/);
  const waivers = NEED_TIME.map((rule) => ({ rule, reason: 'It is quick' }));
  const waived = await judge(onHttp('work-stops'), { ...options, waivers });
  expect([waived.code, waived.rows('waived')]).toEqual([0, NEED_TIME]);
});

test('a tool that has become too quick to cancel is not judged, and not blamed', async () => {
  const { code, rows, outcome } = await judge(onStdio('warms-up'));
  expect([code, rows('fail'), outcome('no-final-after-cancel').status]).toEqual([2, [], 'unjudged']);
});

test('a server that rushes through its steps after a cancel fails', async () => {
  const { code, rows } = await judge(onHttp('rushes'));
  expect([code, rows('fail')]).toEqual([1, ['no-final-after-cancel']]);
});
