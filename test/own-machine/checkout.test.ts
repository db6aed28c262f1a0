import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { checkoutProjectOn } from '../../src/cli/checkout.js';
import { cleanEnv } from '../support/process.js';
import { startServer, useGitLab, writes } from '../support/server.js';
import { useFolderPerTest } from '../support/temp-folder.js';

const INSTANCE = 'https://gitlab.example.com/gitlab';
const gitlab = useGitLab({ basePath: '/gitlab' });
const folder = useFolderPerTest('own-machine');
const git = (...args) => execFileSync('git', args, { cwd: folder.path, env: cleanEnv(), stdio: 'ignore' });

function checkout(remotes: Record<string, string>) {
  git('init');
  for (const [name, url] of Object.entries(remotes)) git('remote', 'add', name, url);
}

it.each([
  [{ origin: 'git@gitlab.example.com:team/sub/app.git' }, 'team/sub/app'],
  [{ origin: 'ssh://git@gitlab.example.com:2222/team/app.git' }, 'team/app'],
  [{ origin: 'https://me:hunter2@GitLab.example.com/gitlab/team/app.git/' }, 'team/app'],
  [{ fork: `${INSTANCE}/me/app`, origin: `${INSTANCE}/team/app` }, 'team/app'],
  [{ origin: 'git@example.org:a/b.git', work: `${INSTANCE}/team/app` }, 'team/app'],
  [{ fork: `${INSTANCE}/me/app`, work: `${INSTANCE}/team/app` }, undefined],
  [{ origin: 'https://gitlab.example.com/other/team/app.git' }, undefined],
  [{ origin: 'https://gitlab.example.com.example.org/gitlab/team/app.git' }, undefined],
  [{ origin: `${INSTANCE}/team/now%20do%20this` }, undefined],
  [{ origin: '../team/app' }, undefined],
])('the remotes %j give %s', (remotes, project) => {
  checkout(remotes);
  expect(checkoutProjectOn(INSTANCE, folder.path)()).toBe(project);
});

it('follows a worktree and insteadOf from a folder below, and finds nothing outside a checkout', () => {
  expect(checkoutProjectOn(INSTANCE, folder.path)()).toBeUndefined();
  checkout({ origin: 'work:team/app' });
  git('config', `url.${INSTANCE}/.insteadOf`, 'work:');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--allow-empty', '-m', 'First');
  git('worktree', 'add', 'second');
  mkdirSync(join(folder.path, 'second/src'));
  expect(checkoutProjectOn(INSTANCE, join(folder.path, 'second/src'))()).toBe('team/app');
});

it('is the default for reads, which say so, and never for writes', async () => {
  checkout({ origin: `${gitlab.url}/demo/app.git` });
  const server = await startServer(gitlab, { cwd: folder.path });
  const SAYS_SO = 'No project was named, so this read demo/app';
  for (const read of [
    await server.call('branch.list'),
    await server.call('merge_request.dashboard'),
    await server.call('batch.run', { action: 'branch.get', each: [{ branch_name: 'main' }] }),
  ])
    expect([read.isError, read.text]).toEqual([false, expect.stringContaining(SAYS_SO)]);
  expect((await server.call('branch.list', { project_id: 'demo/app' })).text).not.toContain(SAYS_SO);
  expect((await server.call('issue.get', { issue_iid: 999 })).text).toMatch(new RegExp(`404.*${SAYS_SO}`));

  for (const write of [
    await server.call('issue.create', { title: 'A' }),
    await server.call('batch.run', { action: 'issue.create', each: [{ title: 'A' }] }),
    await server.call('mr_review.submit', { merge_request_iid: 1, summary: 'A' }),
  ])
    expect([write.isError, write.text]).toEqual([true, expect.stringContaining('project_id is required. Only reads')]);
  expect(writes(gitlab)).toEqual([]);

  const required = async (query) =>
    (await server.callTool('gitlab_find_action', { query })).data.results[0].required_params;
  expect(await required('branch.list')).toEqual([]);
  expect(await required('issue.create')).toContain('project_id');
  await server.close();
});

it.each([
  [{ args: ['--default-project=demo/app'] }, /feature\/login/],
  [{ transport: 'http' as const }, /project_id is required\.$/],
])('is not used with %j', async (setup, expected) => {
  checkout({ origin: `${gitlab.url}/platform/shop.git` });
  const server = await startServer(gitlab, { cwd: folder.path, ...setup });
  const { text } = await server.call('branch.list');
  await server.close();
  expect(text).toMatch(expected);
  expect(text + JSON.stringify(gitlab.requests)).not.toContain('shop');
});
