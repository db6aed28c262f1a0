import { date } from '../../src/core/action/index.js';
import { readInput } from '../../src/core/action/input/read-input.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 1 };

test.each([
  ['ci_variable.create', { key: 'K', value: JSON.parse('1234567890123456789') }],
  ['ci_variable.create', { key: 'K', value: 1e3 }],
  ['tag.create', { tag_name: 2.0, ref: 'main' }],
  ['branch.create', { branch_name: 'a', ref: 1234567 }],
  ['issue.create', { title: 'a', labels: '[2.0]' }],
  ['repository.file_delete', { file_path: 'a', branch: 'b', commit_message: 'm', last_commit_id: 12e3 }],
  ['pipeline.create', { ref: 'main', variables: [{ key: 'V', value: 1.1 }] }],
  ['pipeline.create', { ref: 'main', inputs: { build: 2 ** 60 } }],
  ['pipeline.trigger_run', { ref: 'main', token: 't', variables: { V: 2.0 } }],
  ['branch.list', { project_id: 2 ** 60 }],
])('%s takes no number for text (%#)', async (id, params) => {
  const { text } = await server.call(id, { ...app, ...params }, { confirm: true });
  expect(text).toContain('Send it in quotes');
  expect(text).not.toContain('12345');
  expect(gitlab.requests.filter(({ path }) => path.startsWith('/projects'))).toEqual([]);
});

test('an id may be a number', async () => {
  gitlab.on('GET', '/projects/1/labels/5', { json: { id: 5 } });
  expect((await server.call('project.label_get', { ...app, label_id: 5 })).data).toEqual({ id: 5 });
});

test.each([
  ['issue.create', { title: '<title>' }],
  ['issue.create', { title: 'a', labels: ['<labels>'] }],
  ['issue.list', { project_id: '<project_id>' }],
  ['pipeline.create', { ref: 'main', variables: [{ key: 'V', value: '<value>' }] }],
])("%s refuses an example's placeholder (%#)", async (id, params) => {
  expect((await server.call(id, { ...app, ...params })).text).toContain('placeholder');
  expect(writes(gitlab)).toEqual([]);
});

test('HTML is no placeholder', async () => {
  const texts = { title: 'Fix the <title>', description: '<details>' };
  await server.call('issue.create', { ...app, ...texts });
  expect(writes(gitlab)).toMatchObject([{ body: texts }]);
});

describe('a name with %2F', () => {
  const BRANCHES = '/projects/1/repository/branches';
  const named = { ...app, branch_name: 'fix%2Flogin' };
  const have = (...names: string[]) =>
    gitlab.on('*', `${BRANCHES}/*`, ({ path }) => {
      const name = decodeURIComponent(path.slice(BRANCHES.length + 1));
      return names.includes(name) ? { json: { name } } : { status: 404, json: { message: '404 Branch Not Found' } };
    });

  test('means the branch of that name', async () => {
    have('fix%2Flogin', 'fix/login');
    expect((await server.call('branch.get', named)).data).toEqual({ name: 'fix%2Flogin' });
    await server.call('branch.delete', named, { confirm: true });
    expect(writes(gitlab).map(({ path }) => path)).toEqual([`${BRANCHES}/fix%252Flogin`]);
  });

  test('is decoded for a read, and never for a write, where no branch has it', async () => {
    have('fix/login');
    expect((await server.call('branch.get', named)).data.name).toBe('fix/login');
    expect((await server.call('branch.delete', named, { confirm: true })).text).toContain('branch_name: "fix/login"');
    expect(writes(gitlab).map(({ path }) => path)).not.toContain(`${BRANCHES}/fix%2Flogin`);
  });

  test('makes no new file', async () => {
    const params = { ...app, file_path: 'src%2Fa.ts', branch: 'main', commit_message: 'm', content: 'a' };
    expect((await server.call('repository.file_create', params)).text).toContain('Send it as "src/a.ts"');
    expect(writes(gitlab)).toEqual([]);
  });
});

describe('a date', () => {
  const read = (day: string) => readInput({ day }, { params: { day: date() } }, { settings: {} } as any).day;

  test.each(['2027-02-30', '2027-13-01', '03/04/2027', 'next friday', '2027-3-4', ' '])('is not "%s"', (day) => {
    expect(() => read(day)).toThrow('real date');
  });

  test('is a real day, or nothing', () => {
    expect([' 2028-02-29 ', ''].map(read)).toEqual(['2028-02-29', '']);
  });
});
