import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const app = { project_id: 'demo/app' };
const REPOSITORY = '/projects/demo%2Fapp/repository';
const [HEAD, PINNED] = ['a'.repeat(40), 'b'.repeat(40)];

beforeEach(() => {
  const urls = {
    'libs/ui': '../ui.git # beside this one',
    'libs/my docs': `"${gitlab.url}/other/docs.git"`,
    ssh: 'git@ssh.example.com:team/tool.git',
    foreign: 'https://bot:s3cret@example.org/team/tool.git',
    stale: '../../team/stale',
  };
  const sections = Object.entries(urls).map(
    ([path, url]) => `[submodule "${path}"]\r\n\tPath = ${path}\r\n\turl = ${url}\r\n`,
  );
  const entries = Object.keys(urls)
    .filter((path) => path !== 'stale')
    .map((path) => ({ id: PINNED, path, type: 'commit' }));
  gitlab.on('GET', '/projects/demo%2Fapp', {
    json: { path_with_namespace: 'demo/app', ssh_url_to_repo: 'git@ssh.example.com:demo/app.git' },
  });
  gitlab.on('GET', `${REPOSITORY}/commits/HEAD`, { json: { id: HEAD } });
  gitlab.on('GET', `${REPOSITORY}/files/.gitmodules/raw`, { text: `${sections.join('')}[core]\npath = x\nurl = y\n` });
  gitlab.on('GET', `${REPOSITORY}/tree`, ({ query }) => ({
    json: entries.filter(({ path }) => path.startsWith('libs/') === (query.path === 'libs')),
  }));
});

test('each submodule has its project and its commit', async () => {
  const { data, text } = await server.call('repository.list_submodules', app);
  expect(data.submodules.map(({ path, project, commit_sha }) => [path, project, commit_sha])).toEqual([
    ['libs/ui', 'demo/ui', PINNED],
    ['libs/my docs', 'other/docs', PINNED],
    ['ssh', 'team/tool', PINNED],
    ['foreign', undefined, PINNED],
    ['stale', 'team/stale', undefined],
  ]);
  expect(text).not.toContain('s3cret');
});

test('a repository without any has none, and a ref that does not exist is an error', async () => {
  gitlab.on('GET', `${REPOSITORY}/files/.gitmodules/raw`, { status: 404, json: { message: '404 File Not Found' } });
  expect((await server.call('repository.list_submodules', app)).data).toEqual({ submodules: [] });
  expect((await server.call('repository.list_submodules', { ...app, ref: 'no-such' })).isError).toBe(true);
});

test('a file is read at the pinned commit', async () => {
  gitlab.on('GET', '/projects/demo%2Fui/repository/files/a.txt/raw', ({ query }) => ({ text: `at ${query.ref}` }));
  const { data } = await server.call('repository.read_submodule_file', {
    ...app,
    submodule_path: 'libs/ui/',
    file_path: 'a.txt',
  });
  expect(data).toMatchObject({ project: 'demo/ui', content: `at ${PINNED}` });
});

test.each([
  ['foreign', 'not on this GitLab'],
  ['ui', 'There are: "libs/ui"'],
])('the submodule %s is not read from a project of a like name', async (submodule_path, problem) => {
  const { text } = await server.call('repository.read_submodule_file', { ...app, submodule_path, file_path: 'a.txt' });
  expect(text).toContain(problem);
});
