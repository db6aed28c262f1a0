import { readFileSync } from 'node:fs';
import { rules } from '../../conformance/check/rules.js';
import { check, FAULTY, gate, GATE, newPath, node, PLAIN_SDK } from './gate.js';

const TRANSPORTS = ['stdio', 'http'];
const ids = rules.map(({ id }) => id);
const QUICK = ['--args', '{"step_ms": 20}'];
const NEEDS_TIME = ['none-after-cancel', 'no-final-after-cancel', 'live'];

test.concurrent.each(ids.flatMap((id) => TRANSPORTS.map((transport) => [id, transport])))(
  'a server with the fault %s fails that rule and no other, on %s',
  async (id, transport) => {
    const { code, rows } = await check([FAULTY, id], transport, NEEDS_TIME.includes(id) ? [] : QUICK);
    expect([code, rows('fail')]).toEqual([1, [id]]);
  },
);

test.concurrent.each([
  ['reads no cancel while it works', 'blocking', [], 'none-after-cancel'],
  ['shares a counter between calls', 'shared-counter', QUICK, 'no-crossing'],
  ['prints as it exits', 'farewell', QUICK, 'json-rpc-only'],
  ['answers twice', 'two-results', QUICK, 'message-shape'],
])('a server that %s fails', async (_, fault, flags, rule) => {
  const { code, rows } = await check([FAULTY, fault], 'stdio', [...flags, '--revision', '2025-11-25']);
  expect([code, rows('fail')]).toEqual([1, [rule]]);
});

test.concurrent.each([
  ['takes one call at a time', 'one-at-a-time', 'stdio', QUICK],
  ['raises its total with each frame', 'growing-total', 'stdio', []],
  ['acknowledges a cancel with an error', 'cancel-receipt', 'stdio', []],
  ['has CR and U+2028 in its JSON', 'loose-json', 'stdio', ['--args', '{"step_ms": 20, "message": "a\u2028b"}']],
  ['holds back the headers of its GET stream', 'quiet-get', 'http', QUICK],
])('a server that %s conforms', async (_, oddity, transport, flags) => {
  const { code, rows } = await check([FAULTY, oddity], transport, [...flags, '--revision', '2025-11-25']);
  expect([code, rows('fail')]).toEqual([0, []]);
});

test.concurrent.each(['cached', 'once-only'])('a tool that is %s is not judged, and not blamed', async (oddity) => {
  const { code, stdout } = await check([FAULTY, oddity], 'stdio', [...QUICK, '--revision', '2025-11-25']);
  expect([code, stdout]).toEqual([2, expect.stringContaining('only the first call sent frames')]);
});

test.concurrent.each([
  ['1', 'stdio', 1],
  ['1', 'http', 1],
  ['2', 'stdio', 2],
  ['2', 'http', 2],
])('a correct server on SDK %s passes every rule, on %s', async (major, transport, revisions) => {
  const { code, rows, report, stdout } = await check([PLAIN_SDK, major], transport);
  expect([code, rows('pass')]).toEqual([0, ids]);
  const judged = report.outcomes.filter(({ row, status }: any) => row === 'token-echo' && status === 'pass');
  expect(judged).toHaveLength(revisions);
  expect(stdout).toMatch(/^This calls work up to 14 times/);
  expect(stdout.includes('check cannot see what follows')).toBe(major === '2' && transport === 'http');
});

test.concurrent.each(['1', '2'])('the stock stateless handler of SDK %s misses cancels', async (major) => {
  const { code, rows, stdout } = await check([PLAIN_SDK, major], 'stateless', ['--revision', '2025-11-25']);
  expect([code, rows('fail')]).toEqual([1, ['none-after-cancel', 'no-final-after-cancel']]);
  expect(stdout).toContain('misses every cancel');
});

test.concurrent('a waived rule does not fail the run, and is not counted as passed', async () => {
  const { code, rows } = await check([FAULTY, 'within-total'], 'stdio', [...QUICK, '--waive', 'within-total']);
  expect([code, rows('waived')]).toEqual([0, ['within-total']]);
});

test.concurrent('a tool without frames is not judged', async () => {
  const { code, rows, stdout } = await check([FAULTY, 'silent'], 'stdio', QUICK);
  expect([code, rows('pass')]).toEqual([2, []]);
  expect(stdout).toContain('the tool sent no frames');
});

test.concurrent.each(['2025-06-18', '2026-07-28'])('%s must be spoken if it is asked for by name', async (revision) => {
  const { code, stdout } = await check([FAULTY, 'none'], 'stdio', [...QUICK, '--revision', `2025-11-25,${revision}`]);
  expect([code, stdout]).toEqual([2, expect.stringContaining(`does not speak ${revision}`)]);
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

test.concurrent.each([
  ['hang', '6', 'no result within 6 s'],
  ['crash', '40', 'the server exited with code 3'],
  ['flood', '40', 'the server flooded'],
])('a server with a %s gets a verdict, and nothing of it is left', async (fault, timeout, words) => {
  const PID_FILE = newPath('pids');
  const flags = ['--timeout', timeout, '--revision', '2025-11-25'];
  const { code, stdout } = await check([FAULTY, fault], 'stdio', flags, { PID_FILE });
  expect([code, stdout]).toEqual([2, expect.stringContaining(words)]);
  const pids = readFileSync(PID_FILE, 'utf8').trim().split('\n');
  expect(pids.map(hasEnded)).toEqual([true, true]);
});

test.concurrent.each([
  ['hang', '6', 'no result within 6 s'],
  ['crash', '40', 'before the result|failed: '],
  ['flood', '40', 'the server flooded'],
])('an HTTP server with a %s gets a verdict', async (fault, timeout, words) => {
  const { code, stdout } = await check([FAULTY, fault], 'http', ['--timeout', timeout, '--revision', '2025-11-25']);
  expect([code, stdout]).toEqual([2, expect.stringMatching(words)]);
});

test.concurrent('a command that does not exist is named', async () => {
  const { code, stdout } = await gate(['check', '--tool', 'work', '--', 'no-such-program']);
  expect([code, stdout]).toEqual([2, expect.stringContaining('could not start no-such-program')]);
});

test.concurrent.each([
  [['--tool', 'x'], 'name one server'],
  [['--tool', 'x', '--args', '[1]', '--', 'node'], 'Expected a JSON object'],
  [['--tool', 'x', '--waive', 'nope', '--', 'node'], 'Expected one of token-echo'],
  [['--tool', 'x', '--url', 'localhost:1'], 'Expected a URL'],
  [['--tool', 'x', '--header', 'Bearer hunter2', '--', 'node'], '--header takes "Name: value"'],
])('check %j is refused', async (args, words) => {
  const { code, stderr } = await node([GATE, 'check', ...args]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(stderr).not.toContain('hunter2');
});
