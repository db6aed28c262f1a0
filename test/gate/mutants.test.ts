import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { swcPlugin } from '../../scripts/swc.js';
import { folder, gate, newFile } from './gate.js';

/** Inside the project, where a mutant finds the packages that it imports. */
mkdirSync('build', { recursive: true });
const mutants = mkdtempSync(resolve('build/mutants-'));
afterAll(() => rmSync(mutants, { recursive: true, force: true }));

type Mutation = [file: string, original: string, replacement: string];

const MESSAGE: Mutation = ['src/workflows/wizards/index.ts', 'Issue created', 'Issue made'];
const COUNT: Mutation = ['src/core/action/wizard.ts', 'total: phases.length + 2', 'total: phases.length + 3'];
const DEAF: Mutation = [
  'src/core/call/running-call.ts',
  "request.signal.addEventListener('abort', this.onCancel)",
  'void 0',
];
const KEEPS_REQUESTS: Mutation = [
  'src/core/call/action-call.ts',
  'new CallAccess(running, trace)',
  '{ token: caller.token, signal: new AbortController().signal }',
];
const UNGUARDED: Mutation = ['src/core/progress/reporter.ts', ' || this.signal.aborted', ''];

/** Decorators need reflect-metadata first, and in a split bundle only a dynamic import keeps that order. */
const ENTRY = { contents: "import 'reflect-metadata'; await import('./src/main.js');", resolveDir: '.' };

/** Builds the server from its source with these changes, and replays a session on it. */
async function replayOn(mutations: Mutation[], session: string) {
  const sources = new Map(
    mutations.map(([file, original, replacement]) => {
      const source = readFileSync(file, 'utf8');
      if (!source.includes(original)) throw new Error(`${file} no longer holds ${original}: update this mutation`);
      return [resolve(file), source.replace(original, replacement)];
    }),
  );
  const mutate = swcPlugin((path) => sources.get(path) ?? readFileSync(path, 'utf8'));
  const outdir = mkdtempSync(join(mutants, 'server-'));
  const options = { bundle: true, splitting: true, packages: 'external', platform: 'node', format: 'esm' } as const;
  await build({ ...options, stdin: ENTRY, target: 'node20.19', outdir, plugins: [mutate] });
  const server = [process.execPath, join(outdir, 'stdin.js')];
  const flags = ['--revision', '2025-11-25', '--timeout', '15'];
  const { code, stdout } = await gate(['replay', session, ...flags, '--', ...server], { env: { HOME: folder } });
  return [code, stdout];
}

test.concurrent.each([
  ['a message', MESSAGE, 'wizard-issue', /✗ 4\/4 "Issue created" +\| 4\/4 "Issue made"/],
  ['a count', COUNT, 'wizard-issue', /✗ 0\/4 .*\| 0\/5 /],
  ['what a cancel does', DEAF, 'cancel-wizard-creating', /no abort of "create" at GitLab/],
])('changing %s in the server fails replay', async (_, mutation, session, shown) => {
  expect(await replayOn([mutation], session)).toEqual([1, expect.stringMatching(shown)]);
});

// A cancel ends whatever an action waits for, so the reporter's guard has nothing to drop until work outlives a cancel.
test.concurrent("where a request outlives the cancel, removing the reporter's guard fails replay", async () => {
  const outlived = readFileSync('conformance/sessions/cancel-wizard-creating.yaml', 'utf8')
    .replace('- { aborted: create }', '- { release: create }\n      - { watch_seconds: 2 }')
    .replace('aborted: true', 'aborted: false');
  const session = newFile('outlived.yaml', outlived);
  expect(
    await Promise.all([replayOn([KEEPS_REQUESTS], session), replayOn([KEEPS_REQUESTS, UNGUARDED], session)]),
  ).toEqual([
    [0, expect.stringContaining('Conforms')],
    [1, expect.stringMatching(/✗ \(nothing\) +\| 4\/4 "Issue created"/)],
  ]);
});
