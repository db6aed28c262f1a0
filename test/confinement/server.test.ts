import { launch } from '../support/process.js';
import { useGitLab, useServer, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useServer(gitlab, { args: ['--allowed-projects=Platform/*, demo/app-2/'] });

test('an allowed project is reached by id, path or URL', async () => {
  for (const project_id of [2, 'platform/tools/cli', `${gitlab.url}/platform/tools/cli/-/branches`]) {
    expect((await server.call('branch.list', { project_id })).data.branches[0].name).toBe('main');
  }
});

test('another is refused, with the places that are allowed', async () => {
  for (const project_id of [1, 'demo/app']) {
    const { isError, text } = await server.call('issue.create', { project_id, title: 'x' });
    expect([isError, text]).toEqual([true, expect.stringContaining('confined to Platform, demo/app-2')]);
  }
  expect(writes(gitlab)).toEqual([]);
});

test('quick actions cannot be run', async () => {
  const issue = { project_id: 2, title: 'x', description: '/move demo/app', quick_actions: true };
  expect((await server.call('issue.create', issue, { confirm: true })).text).toContain('Leave quick_actions out');
  expect(writes(gitlab)).toEqual([]);
});

test.each([',', '42', '*', 'team/../other', 'https://gitlab.example.com/team'])(
  '%s is no list of paths',
  async (list) => {
    const started = launch([`--allowed-projects=${list}`], { GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token });
    expect(await started.exited).toBe(2);
    expect(started.stderr.join()).toContain('full paths such as team/app');
  },
);
