// Git is the judge: the replies are made from a real repository, and the result is compared with its own merge.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { useTempFolder } from '../support/temp-folder.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const folder = useTempFolder('conflicts');

const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const git = (...args: string[]) =>
  spawnSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
    cwd: folder,
    env,
    encoding: 'utf8',
  }).stdout;

type Tree = Record<string, string | undefined>;

function commit(tree: Tree) {
  git('rm', '-rqf', '.');
  for (const [name, content] of Object.entries(tree))
    if (content !== undefined) writeFileSync(join(folder, name), content);
  git('add', '-A');
  git('commit', '-qm', 'change');
  return git('rev-parse', 'HEAD').trim();
}

let seed = 14;
const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
const linesOf = (name: string, count = 12) => Array.from({ length: count }, (_, line) => `${name} ${line}\n`);

/** Replaces, adds or drops a few lines. Some of the new lines are the same on both sides. */
function edited(name: string, side: string) {
  const lines = linesOf(name);
  for (let edit = below(3); edit >= 0; edit--) {
    const at = below(lines.length + 1);
    lines.splice(at, below(3), ...linesOf(below(3) ? `${side} ${edit}` : `both ${at} ${edit}`, below(3)));
  }
  return below(10) ? lines.join('') : lines.join('').trimEnd();
}

const text = (name: string, change = '') =>
  linesOf(name)
    .join('')
    .replace(`${name} 5\n`, change || '$&');
const same = (name: string) => text(name);

/** By file: at the merge base, in the source, and in the target. */
const CASES: Record<string, (string | undefined)[]> = {
  line: [same('line'), `top\n${text('line', 'ours\n')}`, text('line', 'theirs\n')],
  alike: [same('alike'), text('alike', 'new\n'), text('alike', 'new\n')],
  dropped: [same('dropped'), undefined, text('dropped', 'theirs\n')],
  kept: [same('kept'), text('kept', 'ours\n'), undefined],
  gone: [same('gone'), undefined, undefined],
  added: [undefined, 'one\n', 'other\n'],
  twins: [undefined, 'twin\n', 'twin\n'],
  picture: ['\0a', '\0b', '\0c'],
  icon: ['\0d', '\0e', '\0e'],
  old: [same('old'), undefined, text('old', 'theirs\n')],
  renamed: [undefined, text('old', 'ours\n'), undefined],
  before: [same('before'), undefined, text('before', 'theirs\n')],
  moved: [undefined, same('before'), undefined],
};
const RANDOM = Array.from({ length: 36 }, (_, index) => `random${index}`);
for (const name of RANDOM) CASES[name] = [same(name), edited(name, 'ours'), edited(name, 'theirs')];

const trees = [0, 1, 2].map((side) =>
  Object.fromEntries(Object.entries(CASES).map(([name, sides]) => [name, sides[side]])),
);
const shas: string[] = [];
const blobs = new Map<string, string>();
const diffs = new Map<string, any[]>();
let unmerged: string[];

/** As GitLab's entity has them. */
function diffsTo(head: string) {
  return git('diff', '-M', shas[0], head)
    .split(/^diff --git /m)
    .slice(1)
    .map((patch) => {
      const [, old_path, new_path] = /^a\/(\S+) b\/(\S+)/.exec(patch)!;
      const diff = /^(@@|Binary files)[^]*/m.exec(patch)?.[0] ?? '';
      const flags = {
        new_file: /^new file/m.test(patch),
        deleted_file: /^deleted file/m.test(patch),
        renamed_file: old_path !== new_path,
      };
      return { old_path, new_path, diff, ...flags, collapsed: false, too_large: false };
    });
}

beforeAll(() => {
  git('init', '-q');
  shas.push(commit(trees[0]), commit(trees[1]));
  git('checkout', '-q', shas[0]);
  shas.push(commit(trees[2]));
  for (const sha of shas) {
    diffs.set(sha, diffsTo(sha));
    for (const [, id, name] of git('ls-tree', sha).matchAll(/blob (\w+)\t(.+)/g)) blobs.set(`${sha} ${name}`, id);
  }
  git('checkout', '-q', shas[1]);
  git('merge', shas[2]);
  unmerged = git('diff', '--name-only', '--diff-filter=U').trim().split('\n');
});

async function conflicts(
  compare: (rows: any[], to: string) => object = (rows) => ({ diffs: rows }),
  has_conflicts = true,
  more = {},
) {
  const APP = '/projects/demo%2Fapp';
  gitlab.on('GET', `${APP}/merge_requests/4`, {
    json: { state: 'opened', sha: shas[1], target_branch: 'main', has_conflicts },
  });
  gitlab.on('GET', `${APP}/repository/branches/main`, { json: { commit: { id: shas[2] } } });
  gitlab.on('GET', `${APP}/repository/merge_base`, { json: { id: shas[0] } });
  gitlab.on('GET', `${APP}/repository/compare`, ({ query: { to } }: any) => ({ json: compare(diffs.get(to)!, to) }));
  gitlab.on('GET', `${APP}/repository/files/:name/raw`, ({ path, query: { ref } }: any) => {
    const name = path.split('/').at(-2);
    const id = blobs.get(`${ref} ${name}`);
    return id
      ? { text: trees[shas.indexOf(ref)][name], headers: { 'x-gitlab-blob-id': id } }
      : { status: 404, json: {} };
  });
  const result = await server.call('merge_request.conflicts', {
    project_id: 'demo/app',
    merge_request_iid: 4,
    ...more,
  });
  return { ...result, paths: result.data.conflicts.map(({ path }) => path).sort() };
}

test('the files are those that Git cannot merge', async () => {
  const { paths, data, text } = await conflicts();
  expect(paths).toEqual(unmerged);
  expect(data.merge_cleanly).toEqual(expect.arrayContaining(['alike', 'gone', 'twins', 'icon', 'moved']));
  expect(RANDOM.filter((name) => data.merge_cleanly.includes(name)).length).toBeGreaterThan(5);
  expect(RANDOM.filter((name) => paths.includes(name)).length).toBeGreaterThan(5);
  expect(text).not.toContain('GitLab itself');
});

test('a region has both sides, each at its line in that branch', async () => {
  const { data } = await conflicts();
  expect(readFileSync(join(folder, 'line'), 'utf8')).toMatch(/<{7} .*\nours\n={7}\ntheirs\n>{7}/);
  expect(data.conflicts.find(({ path }) => path === 'line').regions).toEqual([
    { source_line: 7, target_line: 6, source: 'ours\n', target: 'theirs\n', base: 'line 5\n' },
  ]);
  for (const { path, regions = [] } of data.conflicts.filter(({ path }) => RANDOM.includes(path))) {
    const from = (side: number, line: number) =>
      trees[side][path]!.split(/(?<=\n)/)
        .slice(line - 1)
        .join('');
    for (const { source, source_line, target, target_line } of regions) {
      expect(from(1, source_line).slice(0, source.length)).toBe(source);
      expect(from(2, target_line).slice(0, target.length)).toBe(target);
    }
  }
});

test('diffs that GitLab withholds are made from the files', async () => {
  const { paths, data } = await conflicts((rows) => ({
    diffs: rows.map((row) => ({ ...row, diff: '', collapsed: true })),
  }));
  expect([paths, data.unchecked]).toEqual([unmerged.filter((path) => path !== 'picture'), ['picture']]);
});

test('where GitLab stops listing, no conflict passes for clean', async () => {
  const { paths, data } = await conflicts((rows, to) =>
    to === shas[2] ? { diffs: [], compare_timeout: true } : { diffs: rows },
  );
  expect(unmerged).toEqual(expect.arrayContaining(paths));
  expect([...paths, ...data.unchecked]).toEqual(expect.arrayContaining(unmerged));
  expect(paths).toEqual(expect.arrayContaining(['line', 'added', 'renamed']));
});

test('it says so where GitLab disagrees', async () => {
  const { paths, text } = await conflicts(undefined, false, { files: ['line'] });
  expect([paths, text]).toEqual([['line'], expect.stringContaining('GitLab itself reports no conflicts')]);
});
