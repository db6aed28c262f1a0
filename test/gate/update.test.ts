import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { rewrite } from '../../conformance/files/rewrite.js';
import { planOf } from '../../conformance/run/plan.js';
import { run } from '../../conformance/run/run.js';
import { exitCode } from '../../conformance/report/report.js';
import { stopApp, urlOf } from '../../conformance/server/app.js';
import { loadSessions } from '../../conformance/session/load.js';
import { replayAndUpdate } from '../../conformance/update/update.js';
import { gate, newFile, newSession } from './gate.js';
import { LEGACY, onHttp, replay, testAll } from './in-process.js';

const read = (file: string) => readFileSync(file, 'utf8');

/** Each is a bundled session that has fallen behind the server in these ways. */
const OUTDATED = {
  'wizard-issue': [
    ["'Creating issue...' }", "'Making the issue' }"],
    ['progress: 0, total: 4', 'progress: 0, total: 3'],
    ["      - { progress: 4, total: 4, message: 'Issue created' }\n", ''],
    ['ask: [labels, confidential]', 'ask: [labels]'],
    ['iid: 1', 'iid: 7'],
    ['confidential: true }\n', 'confidential: false }\n'],
  ],
  'cancel-wait': [
    ['      - { held: poll }', '      - { progress: 2, message: Gone }\n      - { held: poll }'],
    ['  requests:\n', '  requests:\n    - GET /version\n'],
  ],
  upload: [['step: 75000', 'step: 50000']],
};

test('replay --update brings sessions back to what the server does, and shows the difference', async () => {
  const sessions = Object.entries(OUTDATED).map(([name, changes]) => {
    const current = `# A note\n${read(`conformance/sessions/${name}.yaml`)}`.replace('steps:', 'steps: # in order');
    const outdated = changes.reduce(
      (text, [now, then]) => (expect(text).toContain(now), text.replace(now, then)),
      current,
    );
    return { current, file: newFile(`${name}.yaml`, outdated) };
  });
  const cells = ['--mode', 'json-stateless,stdio', '--surface', 'dynamic', '--revision', '2026-07-28'];
  const { code, stdout } = await gate(['replay', '--update', ...sessions.map(({ file }) => file), ...cells]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Conforms: 6 passed')]);
  expect(stdout).toMatch(/\n- +- \{ ask: \[labels\], .*\n\+ +- \{ ask: \[labels, confidential\], /);
  const comments = (text: string) => text.match(/(^| )# .*/gm);
  for (const { current, file } of sessions)
    expect([parse(read(file)), comments(read(file))]).toEqual([parse(current), comments(current)]);
});

async function update(fault: string, file: string) {
  async function start(env: object) {
    const app = onHttp(fault).app(env);
    return { url: await urlOf(app), stop: () => stopApp(app) };
  }
  const servers = [{ target: { start }, mode: 'sse-sessions' as const, headers: {}, upstreams: [] }];
  const plan = planOf({
    servers,
    sessions: loadSessions([file]),
    revisions: [LEGACY],
    inFlightMs: 50,
    timeoutMs: 20_000,
  });
  let said = '';
  const code = exitCode(await run('replay', plan, (given) => replayAndUpdate(given, (text) => (said += text))));
  return { code, said, steps: parse(read(file)).calls[0].steps };
}

const FRAMES = [1, 2, 3, 4].map((progress) => ({ progress, total: 4 }));
const OK = { result: 'ok' };
const session = (steps: unknown[], args: object = { step_ms: 1 }) =>
  newSession({ calls: [{ tool: 'work', arguments: args, token: 7, steps }] });

testAll(
  'an update never makes a session expect the fault %s',
  [
    ['increasing', [...FRAMES, OK], undefined],
    ['within-total', [...FRAMES, OK], undefined],
    ['silent', [...FRAMES, OK], undefined],
    ['token-echo', [FRAMES[0], OK], undefined],
    ['none-after-result', [...FRAMES, OK], undefined],
    ['json-rpc-only', [FRAMES[0], OK], undefined],
    ['none-after-cancel', [FRAMES[0], 'cancel'], { step_ms: 250 }],
    ['fails-late', [...FRAMES, { result: 'error', lacks: 'Traceback' }], undefined],
  ],
  async (fault, before, args) => {
    const { code, said, steps } = await update(fault, session(before, args));
    expect([code, steps, said]).toEqual([1, before, expect.stringContaining('Not updated')]);
  },
);

test('an update never makes a session expect an error in place of success', async () => {
  const { code, steps, said } = await update('fails-late', session([...FRAMES, OK]));
  expect([code, steps, said]).toEqual([1, [...FRAMES, OK], expect.stringContaining('a call now fails')]);
});

test('an update keeps a loose step loose, and a pattern that still fits', async () => {
  const [args, message] = [{ step_ms: 1, message: 'Step' }, { matches: '^S' }];
  const loose = await update('none', session([{ frames: { total: 9 } }, OK], args));
  expect([loose.code, loose.steps]).toEqual([0, [{ frames: { total: 4, message: 'Step' } }, OK]]);
  const worded = await update('none', session([{ progress: 1, total: 9, message }, OK], args));
  expect(worded.steps).toEqual([...FRAMES.map((frame) => ({ ...frame, message })), OK]);
});

test('a rewrite gives the new data and loses no comment', () => {
  const scalar = fc.oneof(
    fc.integer(),
    fc.constantFrom('a', 'a: b', '- x', '{dir}', 'two\nlines', '', '1', "it's", 'a, b'),
  );
  const item = fc.oneof(
    scalar,
    fc.dictionary(fc.constantFrom('p', 'q'), fc.oneof(scalar, fc.array(scalar, { maxLength: 2 })), {
      noNullPrototype: true,
    }),
  );
  const data = fc.record({ steps: fc.array(item, { maxLength: 5 }), last: scalar }, { noNullPrototype: true });
  const style = fc.record({ indentSeq: fc.boolean(), ending: fc.constantFrom('\n', '\r\n') });
  const property = fc.property(data, data, style, (before, after, { indentSeq, ending }) => {
    const lines = stringify(before, { indentSeq, blockQuote: false, doubleQuotedAsJSON: true }).trimEnd().split('\n');
    const source = lines.map((line, i) => `${line} # note ${i}.${ending}`).join('');
    const text = rewrite(source, false, () => after);
    expect(parse(text)).toEqual(after);
    expect(text.match(/# note \d+\./g)!.sort()).toEqual(source.match(/# note \d+\./g)!.sort());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

const LAST = { progress: 4, total: 4 };
testAll(
  'loose frames: %s',
  [
    ['any number', 'none', [{ frames: {} }, OK], 0],
    ['before an exact last one', 'none', [{ frames: { at_least: 3, total: 4 } }, LAST, OK], 0],
    ['none at all, where that is allowed', 'silent', [{ frames: { at_least: 0 } }, OK], 0],
    ['none at all', 'silent', [{ frames: {} }, OK], 1],
    ['too few', 'none', [{ frames: { at_least: 5 } }, OK], 1],
    ['too many', 'none', [{ frames: { at_most: 3 } }, OK], 1],
    ['another total', 'none', [{ frames: { total: 5 } }, OK], 1],
    ['another message', 'none', [{ frames: { message: { matches: 'x' } } }, OK], 1],
    ['they must rise', 'increasing', [{ frames: {} }, OK], 1],
    ['they must stay within the total', 'within-total', [{ frames: {} }, OK], 1],
    ['they must carry the token', 'token-echo', [{ frames: {} }, OK], 1],
    ['up to a cancel', 'growing-total', [{ frames: {} }, 'cancel'], 0],
    ['not long past a cancel', 'none-after-cancel', [{ frames: {} }, 'cancel'], 1],
  ],
  async (_, fault, steps, exit) => {
    const args = { step_ms: steps.includes('cancel') ? 400 : 1 };
    const { code, text } = await replay(onHttp(fault), [session(steps, args)]);
    expect([code, /✗ \(nothing\) +\| [234]\/10/.test(text)]).toEqual([exit, fault === 'none-after-cancel']);
  },
);
