/** The merge request platform/tools/cli!1: twelve files, of each kind that a review meets. */
import type { DiffRecord, MergeRequestRecord, Review } from './records.js';

const PUSHED_AT = '2026-03-02T09:15:00.000Z';

const diff_refs = {
  base_sha: '6f1ed002ab5595859014ebf0951522d9a1b2c3d4',
  start_sha: '6f1ed002ab5595859014ebf0951522d9a1b2c3d4',
  head_sha: 'c3499c2729730a7f807efb8676a92dcb6f8a3f8f',
};

const constants = (from: number, to: number): string[] =>
  Array.from({ length: to - from + 1 }, (_, index) => ` export const LIMIT_${from + index} = ${from + index};`);

const command = (name: string): DiffRecord => ({
  new_path: `src/commands/${name}.ts`,
  lines: [
    "-import { send } from '../http.js';",
    "+import { sendWithRetry } from '../retry.js';",
    ' ',
    ` export function ${name}(id: string) {`,
    `-  return send(\`/${name}/\${id}\`);`,
    `+  return sendWithRetry(\`/${name}/\${id}\`);`,
    ' }',
  ],
});

const files = (): DiffRecord[] => [
  { new_path: 'README.md', lines: [' # cli', ' ', '+Requests that fail are tried three times.'] },
  { new_path: 'package-lock.json', lines: [' {', '-  "version": "1.0.0"', '+  "version": "1.1.0"', ' }'] },
  { new_path: 'src/api-types.ts', generated_file: true, lines: [' // Generated.', '+export type Attempt = number;'] },
  ...['fetch', 'pull', 'push', 'status'].map(command),
  {
    new_path: 'src/limits.ts',
    lines: [
      ...constants(1, 9),
      '+export const ATTEMPTS = 3;',
      '+export const PAUSE_MS = 200;',
      ...constants(10, 29),
      '-export const TIMEOUT_MS = 1000;',
      ...constants(31, 40),
    ],
  },
  { new_path: 'src/once.ts', lines: ['-export const once = (work: () => void) => work();'] },
  {
    new_path: 'src/retry.ts',
    lines: [
      "+import { send } from './transport.js';",
      '+',
      '+export async function sendWithRetry(path: string, left = 3) {',
      '+  try {',
      '+    return await send(path);',
      '+  } catch (error) {',
      '+    return sendWithRetry(path, left - 1);',
      '+  }',
      '+}',
    ],
  },
  {
    old_path: 'src/http.ts',
    new_path: 'src/transport.ts',
    lines: [
      ' export function send(path: string) {',
      '-  return fetch(path);',
      '+  return fetch(path, { signal: AbortSignal.timeout(5000) });',
      ' }',
    ],
  },
  { old_path: 'test/http.test.ts', new_path: 'test/transport.test.ts', lines: [" test.todo('sends');"] },
];

export const mergeRequest = (): MergeRequestRecord => ({
  id: 71,
  iid: 1,
  project_id: 2,
  title: 'Retry failed requests',
  description: 'A request that fails is tried again.\n\nThe HTTP module gets a clearer name.',
  state: 'opened',
  draft: false,
  labels: [],
  author: { id: 2, username: 'reviewer' },
  source_branch: 'retry',
  target_branch: 'main',
  sha: diff_refs.head_sha,
  diff_refs: { ...diff_refs },
  changes_count: '12',
  detailed_merge_status: 'discussions_not_resolved',
  has_conflicts: false,
  head_pipeline: null,
  created_at: PUSHED_AT,
});

export function review(): Review {
  const position = { ...diff_refs, position_type: 'text', old_path: 'src/limits.ts', new_path: 'src/limits.ts' };
  const question = {
    id: 72,
    body: 'Is three enough?',
    author: { id: 2, username: 'reviewer' },
    created_at: PUSHED_AT,
    system: false,
    resolvable: true,
    resolved: false,
    position: { ...position, old_line: null, new_line: 10 },
  };
  const discussions = [{ id: '87805b7c09016a7058e91bdbe7b29d1f284a39e6', notes: [question] }];
  return { files: files(), pushed_at: PUSHED_AT, discussions, drafts: [], approvers: [] };
}
