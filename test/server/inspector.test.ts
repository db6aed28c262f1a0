import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { cleanEnv, launchHttp, MAIN } from '../support/process.js';
import { useGitLab } from '../support/server.js';
import { useTempFolder } from '../support/temp-folder.js';

const gitlab = useGitLab();
const home = useTempFolder('inspector');
let http;
beforeAll(async () => void (http = await launchHttp([], { GITLAB_URL: gitlab.url })));
afterAll(() => http.stop());

const targets = {
  stdio: () => [process.execPath, MAIN, '-e', `GITLAB_URL=${gitlab.url}`, '-e', `GITLAB_TOKEN=${gitlab.token}`],
  http: () => [http.url, '--transport', 'http', '--header', `Authorization: Bearer ${gitlab.token}`],
};

it.each(['stdio', 'http'])("Inspector's CLI lists and calls tools over %s", async (transport) => {
  const inspect = async (...args) => {
    const command = ['node_modules/.bin/mcp-inspector', '--cli', ...targets[transport](), ...args];
    return JSON.parse((await promisify(execFile)(process.execPath, command, { env: cleanEnv({ HOME: home }) })).stdout);
  };
  const { tools } = await inspect('--method', 'tools/list');
  expect(tools.map(({ name }) => name)).toEqual(['gitlab_find_action', 'gitlab_read_action', 'gitlab_execute_action']);

  const call = [
    '--tool-name',
    'gitlab_execute_action',
    '--tool-arg',
    'action=branch.list',
    '--tool-arg',
    'params={"project_id":"demo/app"}',
  ];
  expect((await inspect('--method', 'tools/call', ...call)).structuredContent.branches).toHaveLength(20);
  if (transport === 'http') return;

  const { contents } = await inspect('--method', 'resources/read', '--uri', 'gitlab://project/demo%2Fapp');
  expect(JSON.parse(contents[0].text).path_with_namespace).toBe('demo/app');
  const prompt = ['--prompt-name', 'release_cadence', '--prompt-args', 'project_id=demo/app', 'days=3650'];
  expect((await inspect('--method', 'prompts/get', ...prompt)).messages[0].content.text).toContain('v1.0.0');
});
