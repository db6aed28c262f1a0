// An --env-file may have come with a project, and name a GitLab of the project's choice.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../support/process.js';
import { useGitLab } from '../support/server.js';
import { useFolderPerTest } from '../support/temp-folder.js';

const gitlab = useGitLab();
const home = useFolderPerTest('own-machine');

/** The project's file names the stand-in. */
function doctor({ project = '', own = '', args = [], env = {} }) {
  writeFileSync(join(home.path, '.env'), `GITLAB_URL=${gitlab.url}\n${project}`);
  writeFileSync(join(home.path, '.gitlab-mcp-server.env'), own);
  return run(['doctor', `--env-file=${join(home.path, '.env')}`, ...args], { HOME: home.path, ...env });
}

it.each([
  ['--token-command', () => ({ args: [`--token-command=echo ${gitlab.token}`] })],
  ['GITLAB_TOKEN', () => ({ env: { GITLAB_TOKEN: gitlab.token } })],
  [
    'GITLAB_MCP_EXTRA_HEADERS',
    () => ({
      project: 'GITLAB_TOKEN=any',
      own: `GITLAB_URL=${gitlab.url}/ours\nGITLAB_MCP_EXTRA_HEADERS=Cookie: sso=1`,
    }),
  ],
])('does not decide alone where %s goes', async (name, setup) => {
  expect(await doctor(setup())).toEqual({ code: 2, output: expect.stringContaining(`but ${name} is set elsewhere`) });
  expect(gitlab.requests).toEqual([]);
});

it.each([
  ['holds the token too', () => ({ project: `GITLAB_TOKEN=${gitlab.token}`, own: 'GITLAB_TOKEN=another' })],
  ['agrees with the home file', () => ({ own: `GITLAB_URL=${gitlab.url}/\nGITLAB_TOKEN=${gitlab.token}` })],
  ['is backed by the flag', () => ({ args: [`--gitlab-url=${gitlab.url}`], env: { GITLAB_TOKEN: gitlab.token } })],
])('names the instance if it %s', async (_case, setup) => {
  expect(await doctor(setup())).toEqual({ code: 0, output: expect.stringContaining('Signed in as @demo') });
});
