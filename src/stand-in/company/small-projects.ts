/** Files and commits for demo/app and platform/tools/cli, under the SHAs that the seed gives their refs. */
import { daysSince } from '../days.js';
import { contentOf } from '../diffs.js';
import type { MergeRequestRecord } from '../records.js';
import { SEEDED_AT, type ProjectRecord } from '../state.js';
import { reviewFor } from '../threads.js';
import { commitOn, type FileChanges } from './commits.js';
import { STAFF } from './people.js';

const APP_FILES = {
  'README.md': '# app\n\nA project to try things on.\n',
  'config.yml': 'timeout_seconds: 30\nretries: 3\n',
  'src/cart.js': 'const TAX_RATE = 0.08;\n\nexport const total = (price) => price + price * TAX_RATE;\n',
  'test/cart.test.js':
    "import { total } from '../src/cart.js';\n\ntest('adds tax to the total', () => expect(total(100)).toBe(110));\n",
};

export function fillApp(app: ProjectRecord): void {
  const [by, days] = [STAFF.demo, daysSince(SEEDED_AT)];
  const others = app.branches.filter((name) => name !== 'main');
  const first = commitOn(app, 'main', undefined, {
    name: 'v1.0.0',
    title: 'Start the app',
    by,
    days: days + 3,
    changes: APP_FILES,
  });
  const second = commitOn(app, 'main', first, {
    name: 'v1.1.0',
    title: 'Wait longer for an answer',
    by,
    days: days + 2,
    changes: { 'config.yml': ['30', '60'] },
  });
  const main = commitOn(app, 'main', second, {
    name: 'main',
    title: 'Say how to run the tests',
    by,
    days: days + 1,
    changes: { 'README.md': ['on.\n', 'on. Run `npm test`.\n'] },
  });
  for (const name of others) {
    const changes = { [`notes/${name.replace('/', '-')}.md`]: `# ${name}\n` };
    commitOn(app, name, main, { name, title: `Update ${name}`, by, days, changes });
  }
}

export function fillCli(cli: ProjectRecord): void {
  const [by, days] = [STAFF.reviewer, daysSince(SEEDED_AT)];
  const mr = cli.mergeRequests[0] as MergeRequestRecord;
  const [before, after]: [FileChanges, FileChanges] = [{}, {}];
  for (const file of reviewFor(cli, mr).files) {
    const { new_path, old_path = new_path } = file;
    before[old_path] = contentOf(file, '+') || null;
    after[old_path] = null;
    after[new_path] = contentOf(file) || null;
  }
  const base = commitOn(cli, 'main', undefined, {
    name: 'main',
    title: 'Start the command line tool',
    by,
    days: days + 9,
    changes: before,
  });
  const head = commitOn(cli, 'retry', base, { name: 'retry', title: mr.title, by, days, changes: after });
  [base.sha, head.sha] = [mr.diff_refs?.base_sha, mr.sha];
  cli.description = 'The command line tool for the shop';
  cli.settings.only_allow_merge_if_all_discussions_are_resolved = true;
}
