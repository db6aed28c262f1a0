import fc from 'fast-check';
import { LogCleaner, MAX_LINE_LENGTH } from '../../src/actions/job/log/cleaner.js';
import { withTimestamps } from './corpus.js';

const seeded = { seed: 6, numRuns: 300 };
const at = (flag = ' ') => `2026-03-02T09:15:00.123456Z 01O${flag}`;

function linesOf(...chunks) {
  const lines = [];
  const cleaner = new LogCleaner((line) => lines.push(line));
  for (const chunk of chunks) cleaner.write(chunk);
  cleaner.end();
  return lines;
}
const clean = (log) => linesOf(log).map(({ text }) => text);

test.each([
  ['nothing', '', []],
  ['blank lines, and a last line without an end', 'a\n\nb', ['a', '', 'b']],
  ['Windows line ends', 'a\r\nb\r\n', ['a', 'b']],
  ['colours', '\x1b[32;1m$ make\x1b[0;m\n\x1b[38;2;3;0;0m█\x1b[m\x1b(B\n', ['$ make', '█']],
  ['a link', '\x1b]8;;https://example.com\x07docs\x1b]8;;\x1b\\\n', ['docs']],
  ['a progress bar', '1%\r50%\r100%\r\x1b[0K\ndone\n', ['100%', 'done']],
  ['markers that share a line', 'section_end:1:a\r\x1b[0Ksection_start:1:b[collapsed=true]\r\x1b[0KB\n', ['B']],
  ['a marker alone', 'a\nsection_end:1:a\r\x1b[0K\nb\n', ['a', 'b']],
  ['output that runs into a marker', 'boomsection_end:1:a\r\x1b[0Ksection_start:1:b\r\x1b[0KB\n', ['boom', 'B']],
  ['a command that echoes a marker', '$ echo "section_end:1:a\\r"\n', ['$ echo "section_end:1:a\\r"']],
  ['timestamps and joins', `${at()}he\n${at('+')}llo\n${at()}\n${at()}x\n`, ['hello', '', 'x']],
  ['a joined progress bar', `${at()}1%\r\n${at('+')}2%\r\n${at('+')}\n`, ['2%']],
  ['a joined marker', `${at()}section_start:1:a\n${at('+')}\x1b[0KA\n`, ['A']],
  ["an application's own timestamp", '2026-03-02T09:15:00.123456Z INFO up\n', ['2026-03-02T09:15:00.123456Z INFO up']],
])('cleans %s', (_name, log, expected) => expect(clean(log)).toEqual(expected));

test("a script's own sections do not change the phase", () => {
  const start = (name) => `section_start:1:${name}\r\x1b[0K${name}\n`;
  const phases = linesOf(['step_script', 'mine', 'after_script'].map(start).join('')).map(({ phase }) => phase);
  expect(phases).toEqual(['step_script', 'step_script', 'after_script']);
});

test('an endless line is cut between characters, and the marker at its end still counts', () => {
  const [long, next] = linesOf(
    'x',
    ...Array(50).fill('😀'.repeat(9999)),
    'section_start:1:after_script\r\x1b[0KAfter\n',
  );
  expect(long.text).toBe(`x${'😀'.repeat(MAX_LINE_LENGTH / 2 - 1)}… [line cut]`);
  expect(next).toEqual({ number: 2, text: 'After', phase: 'after_script' });
});

describe('secrets', () => {
  const secret = 'Zx81kQ2mVb7LpW0aTy5RcN3d';
  test.each([
    `using glpat-${secret}.01.1a2b3c`,
    `glrt-${secret}`,
    `glpat-\x1b[1m${secret}`,
    `${at()}glpat-Zx81\n${at('+')}${secret}`,
    `ghp_${secret}0123456789ab`,
    `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOjF9.${secret}`,
    `git clone https://gitlab-ci-token:${secret}@example.com/a.git`,
    `postgres://app:p@${secret}@db/app`,
    `curl -H "Authorization: Bearer ${secret}"`,
    `curl --header "PRIVATE-TOKEN: ${secret}"`,
    `declare -x AWS_SECRET_ACCESS_KEY="${secret}"`,
    `DB_PASSWORD='two ${secret}'`,
    `GET /a?private_token=${secret}&page=2`,
    `{"client_secret": "${secret}"}`,
    `password: ${secret}`,
    `+ docker login -u ci -p ${secret} registry.example.com`,
    `-----BEGIN RSA PRIVATE KEY-----\n${secret}\n${secret}==\n-----END RSA PRIVATE KEY-----`,
    `"-----BEGIN PRIVATE KEY-----\\n${secret}\\n-----END PRIVATE KEY-----"`,
    `${' '.repeat(MAX_LINE_LENGTH - 16)}glpat-${secret}`,
  ])('are masked: %#', (log) => {
    const text = clean(log).join('\n');
    expect(text).toContain('[REDACTED]');
    expect(text).not.toContain(secret.slice(0, 8));
  });

  test.each([
    'SyntaxError: Unexpected token: punctuation',
    '$ docker login -u ci -p $CI_REGISTRY_PASSWORD',
    '$ curl -H "PRIVATE-TOKEN: $TOKEN"',
    'API_TOKEN=[MASKED]',
    'assert token==expected',
    'https://example.com:8443/@scope/name',
    'password: required',
  ])('are not seen in %s', (line) => expect(clean(line)).toEqual([line]));
});

describe('for any log', () => {
  const parts = fc.constantFrom(
    ...[
      '\n',
      '\n',
      '\r',
      '\r\n',
      '\x1b[0K',
      '\x1b[31;1m',
      '\x1b',
      '\x00',
      ' ',
      'word',
      'é😀',
      `\n${at()}`,
      `\n${at('+')}`,
    ],
    ...[
      'section_start:1:step_script\r\x1b[0K',
      'section_end:2:x',
      'glpat-',
      'abcdefghij0123456789',
      'y'.repeat(20_000),
    ],
  );
  const logs = fc.array(parts, { maxLength: 40, size: 'max' }).map((each) => each.join(''));

  test('where the chunks end changes nothing', () => {
    const sizes = fc.array(fc.oneof(fc.nat(40), fc.nat(40_000)), { maxLength: 40, size: 'max' });
    fc.assert(
      fc.property(logs, sizes, (log, steps) => {
        let end = 0;
        const chunks = steps.map((step) => log.slice(end, (end += step)));
        expect(linesOf(...chunks, log.slice(end))).toEqual(linesOf(log));
      }),
      seeded,
    );
  });

  test('lines are numbered from 1, short, and free of control characters', () => {
    fc.assert(
      fc.property(logs, (log) => {
        for (const [index, { number, text }] of linesOf(log).entries()) {
          expect(number).toBe(index + 1);
          expect(text.length).toBeLessThan(MAX_LINE_LENGTH + 20);
          expect(text).not.toMatch(/[\p{Cc}\p{Surrogate}]/u);
        }
      }),
      seeded,
    );
  });

  test('timestamps change nothing', () => {
    const plain = logs.filter((log) => !log.includes('Z 01O'));
    fc.assert(
      fc.property(plain, (log) => void expect(clean(withTimestamps(log))).toEqual(clean(log))),
      { ...seeded, numRuns: 100 },
    );
  });
});
