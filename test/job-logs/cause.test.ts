import { excerptOf } from '../../src/actions/job/log/excerpt.js';
import { failedJobLog } from '../../src/stand-in/runner-log.js';
import { casesOf, causeIn, noise, outputOf, WRAPPINGS } from './corpus.js';

const excerpt = (log) => excerptOf(causeIn(log).lines, 250);

test.each(['tuning', 'held-out', 'second'])('the excerpt holds the cause, however it is buried: %s set', (half) => {
  const missed = casesOf(half).flatMap(({ name, causes, output }) =>
    Object.entries(WRAPPINGS)
      .map(([wrapping, wrap]) => [wrapping, excerpt(wrap(output))])
      .filter(([, shown]) => !causes.some((cause) => shown.includes(cause)))
      .map(([wrapping]) => `${name}, ${wrapping}`),
  );
  expect(missed).toEqual([]);
});

test('errors of commands that passed and of the clean-up are left out', () => {
  const script = '$ ./probe || true\nerror: cannot open cache\n$ ./check\nthe bundle grew by 12 kB\n';
  const log = failedJobLog({ script, afterScript: '$ ./tidy\nfatal: not a git repository\n' });
  expect(excerpt(log)).toBe('10: $ ./check\n11: the bundle grew by 12 kB');
});

test('a command that only passes a result on leads to the one that failed', () => {
  const script = `${outputOf('tuning', 'tsc-type')}$ ./upload-report\nuploaded\n$ exit $STATUS\n`;
  expect(excerpt(failedJobLog({ script }))).toContain('TS2322');
});

test('a job that timed out shows where it was', () => {
  const script = `$ make\n${noise(200)}Waiting for the lock\n`;
  const verdict = 'Job failed: execution took longer than 1h0m0s seconds';
  expect(causeIn(failedJobLog({ script, verdict })).lines[1].text).toBe('Waiting for the lock');
});

test('the first of thousands of errors is kept', () => {
  const name = (i) => i.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  const errors = Array.from({ length: 3000 }, (_, i) => `a.c:${i + 1}:1: error: '${name(i)}' undeclared\n`);
  expect(excerpt(failedJobLog({ script: `$ make\n${errors.join('')}` }))).toContain('a.c:1:1:');
});

test('a log with one more failure is not alike', () => {
  const signature = (...names) =>
    causeIn(failedJobLog({ script: `$ make\n${names.map((name) => `a.c:1: error: no ${name}\n`).join('')}` }))
      .signature;
  expect(signature('u', 'v', 'w', 'x', 'y')).not.toBe(signature('u', 'v', 'w', 'x', 'y', 'z'));
});

test('the signature ignores numbers and noise, but not the message', () => {
  const signature = (line, lines) => causeIn(WRAPPINGS['after noisy commands'](`$ make\n${line}\n`, lines)).signature;
  expect(signature('a.c:3: error: no x', 10)).toBe(signature('a.c:41: error: no x', 90));
  expect(signature('a.c:3: error: no x', 10)).not.toBe(signature('a.c:3: error: no y', 10));
});

const among = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join('');

test.each([
  [
    'what passing tests say does not bury a failed one',
    `[FAILED] Timed out after 1s\n${among(60, (i) => `=== RUN Test${i}\n  a_test.go:1: ${'abcdefghijklm'[i % 13].repeat(3)} got error: invalid ${'x'.repeat(i)}\n${among(9, (n) => `step ${n}`)}--- PASS: Test${i}`)}`,
    'Timed out after 1s',
  ],
  [
    'a wrapper that passes a failure on gives way to the cause',
    `#7 0.1 fetch: 503 Service Unavailable\n${among(4, (i) => ` ${i} | RUN step`)}${among(4, (i) => `${'abcd'[i]} ERROR: failed to solve: process "${'run step && '.repeat(18)}" did not complete successfully`)}`,
    '503 Service Unavailable',
  ],
])('%s', (_name, output, cause) => {
  expect(excerpt(failedJobLog({ script: `$ make\n${output}` }))).toContain(cause);
});
