import { execFile, spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cleanEnv, launchHttp, MAIN } from '../support/process.js';
import { startServer, useGitLab } from '../support/server.js';
import { useTempFolder } from '../support/temp-folder.js';

const gitlab = useGitLab();
const folder = useTempFolder('startup');

const run = (args, env = {}) =>
  spawnSync(process.execPath, [MAIN, ...args], {
    env: cleanEnv({ GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token, ...env }),
    encoding: 'utf8',
    input: '',
  });

it.each([
  [['--readonly'], {}, 'Unknown flag "--readonly". Did you mean "--read-only"?'],
  [['--probe=x'], {}, '--probe is not supported by this server.'],
  [['--stateless', 'false'], {}, 'Argument 2 is not a flag.'],
  [['--read-only=maybe'], {}, '--read-only must be true or false (got "maybe").'],
  [['--exclude-tools', '--read-only'], {}, '--exclude-tools needs a value'],
  [['--exclude-tools=isue.create'], {}, 'nothing is called "isue.create". Did you mean "issue.create"?'],
  [['--action-timeout=30'], {}, '--action-timeout must be a duration such as 90s'],
  [['--token=glpat-secret'], {}, '--token would show in the process list. Set the variable GITLAB_TOKEN.'],
  [['--env-file=missing.env'], {}, 'missing.env'],
  [['--http'], { GITLAB_URL: '' }, 'Over HTTP, name the GitLab instance'],
  [[], { GITLAB_TOKEN: '' }, 'GITLAB_TOKEN is not set.'],
  [[], { GITLAB_TOKEN: 'Bearer glpat-secret' }, 'GITLAB_TOKEN must be a token alone, with no spaces.'],
  [[], { GITLAB_URL: 'http://me:glpat-secret@127.0.0.1' }, 'GITLAB_URL must be one http:// or https:// URL'],
  [[], { GITLAB_MCP_READONLY: 'true' }, 'Unknown variable GITLAB_MCP_READONLY. Did you mean GITLAB_MCP_READ_ONLY?'],
  [
    [],
    { GITLAB_MCP_TOOL_SURFACE: 'all' },
    'GITLAB_MCP_TOOL_SURFACE must be one of dynamic, meta, individual (got "all").',
  ],
])('refuses %j %j in one line', (args, env, error) => {
  const { status, stdout, stderr } = run(args, env);
  expect(stderr).toContain(error);
  expect(stderr.trim()).not.toMatch(/\n|glpat-secret/);
  expect([status === 0, stdout]).toEqual([false, '']);
});

it("runs through a link, as npx starts it, and has the package's version", () => {
  symlinkSync(MAIN, join(folder, 'gitlab-mcp'));
  expect(spawnSync(process.execPath, [join(folder, 'gitlab-mcp'), '--version'], { encoding: 'utf8' }).stdout).toBe(
    `${JSON.parse(readFileSync('package.json', 'utf8')).version}\n`,
  );
  expect(run(['-h']).stdout).toContain('--read-only, GITLAB_MCP_READ_ONLY');
});

it('answers a piped call with only JSON-RPC on stdout, and never reads ./.env', async () => {
  writeFileSync(join(folder, '.env'), 'GITLAB_MCP_EXCLUDE_TOOLS=branch\n');
  const env = cleanEnv({
    GITLAB_URL: gitlab.url,
    GITLAB_TOKEN: gitlab.token,
    GITLAB_MCP_LOG_LEVEL: 'debug',
    GITLAB_MCP_PORT: 'tcp://cluster',
  });
  const running = promisify(execFile)(process.execPath, [MAIN], { cwd: folder, env });
  running.child.stdin.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }));
  const { stdout, stderr } = await running;
  expect(JSON.parse(stdout).result.tools).toHaveLength(3);
  for (const line of stderr.trim().split('\n')) expect(JSON.parse(line).level).toBe('debug');
});

it('reads an env file as Windows saves it; a variable wins over it, and a flag over both', async () => {
  const file = join(folder, 'windows.env');
  writeFileSync(
    file,
    '\ufeffGITLAB_MCP_READ_ONLY=true\r\nGITLAB_MCP_DEFAULT_PROJECT="2"\r\nGITLAB_MCP_TOOL_SURFACE=meta\r\n',
  );
  const server = await startServer(gitlab, { env: { GITLAB_MCP_ENV_FILE: file, GITLAB_MCP_DEFAULT_PROJECT: '1' } });
  expect((await server.call('issue.create', { title: 't' })).text).toContain('read-only');
  expect((await server.call('branch.list')).data.pagination.total_items).toBe(45);
  await server.close();
});

it('runs --demo on its own stand-in, whatever proxy the environment names', async () => {
  const server = await startServer(gitlab, { args: ['--demo'], env: { HTTP_PROXY: new URL(gitlab.url).origin } });
  const { isError } = await server.call('branch.list', { project_id: 'demo/app' });
  await server.close();
  expect([isError, gitlab.requests]).toEqual([false, []]);
});

it('says so when the port is taken', () => {
  const { status, stderr } = run(['--http', `--http-addr=${new URL(gitlab.url).host}`]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/Cannot listen on .*EADDRINUSE.*--http-addr/);
});

it('names an unreachable GitLab and a bad token', async () => {
  const gone = await launchHttp([], { GITLAB_URL: gitlab.url });
  await gone.stop();
  const lost = await startServer({ url: new URL(gone.url).origin, token: gitlab.token });
  expect((await lost.call('branch.list', { project_id: 1 })).text).toMatch(/ECONNREFUSED|refused/);
  const unknown = await startServer(gitlab, { token: 'glpat-not-a-token' });
  expect((await unknown.call('branch.list', { project_id: 1 })).text).toMatch(/401.*token/s);
  await Promise.all([lost.close(), unknown.close()]);
});
