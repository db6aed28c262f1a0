import {
  copyFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { SystemClock } from '../../src/adapters/clock/system-clock.js';
import { HttpGitLab } from '../../src/adapters/gitlab/http-gitlab.js';
import { LoginFile } from '../../src/adapters/login/login-file.js';
import { StoredLogin } from '../../src/adapters/login/stored-login.js';
import { run } from '../support/process.js';
import { type Server, startServer, useGitLab } from '../support/server.js';
import { useFolderPerTest } from '../support/temp-folder.js';

const SAMPLE = 'test/own-machine/logins-format-1.json';
const NAME = '.gitlab-mcp-server.logins.json';
const gitlab = useGitLab({ basePath: '/gitlab' });
const home = useFolderPerTest('own-machine');
const file = () => join(home.path, NAME);
const stored = () => JSON.parse(readFileSync(file(), 'utf8')).logins;
const env = () => ({ HOME: home.path, GITLAB_URL: gitlab.url });
const granted = () => gitlab.state.tokens.filter(({ application }) => application);
const exchanges = () => gitlab.requests.filter(({ path }) => path === '/oauth/token');

const servers: Server[] = [];
async function serve(args = []) {
  const server = await startServer(gitlab, { token: '', env: env(), args });
  servers.push(server);
  return server;
}
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

/** Opens the link that `login` prints. */
const logIn = (args = ['--login-client-uid=stand-in-app'], answer = '', more = {}) =>
  run(
    ['login', ...args],
    { ...env(), ...more },
    (line) => line.startsWith('Open ') && fetch(line.split(' ')[1] + answer),
  );

function seedLogin(lifeMs = 3600_000, scopes = ['api']) {
  const [accessToken, refreshToken, clientUid] = ['first-access-token', 'first-refresh-token', 'stand-in-app'];
  gitlab.state.tokens.push({
    id: 99,
    token: accessToken,
    refresh_token: refreshToken,
    user_id: 1,
    scopes,
    application: clientUid,
  });
  const login = { clientUid, accessToken, refreshToken, scopes, expiresAt: new Date(Date.now() + lifeMs) };
  writeFileSync(file(), JSON.stringify({ format: 1, logins: { [gitlab.url]: login } }));
}

function source() {
  const clock = new SystemClock();
  return new StoredLogin(
    new LoginFile(file(), gitlab.url),
    gitlab.url,
    new HttpGitLab({ gitlabUrl: gitlab.url }, clock),
    clock,
  );
}

it('logs in, serves with that login, and revokes it at logout, leaving other instances alone', async () => {
  copyFileSync(SAMPLE, file());
  const others = stored();
  gitlab.on('POST', '/oauth/token', { status: 400, json: { error: 'authorization_pending' } }, { times: 1 });
  const { code, output } = await logIn(undefined, '', { GITLAB_MCP_EXTRA_HEADERS: 'X-Gateway: open' });
  const [{ token, refresh_token }] = granted();
  expect([code, statSync(file()).mode & 0o777, readdirSync(home.path)]).toEqual([0, 0o600, [NAME]]);
  expect(output).toContain(`Logged in to ${gitlab.url} with the scope api`);
  const posts = gitlab.requests.filter(({ method }) => method === 'POST');
  expect(posts.map(({ headers }) => headers['x-gateway'])).toEqual(['open', 'open', 'open']);

  const server = await serve(['--log-level=debug']);
  expect((await server.call('user.current')).data.username).toBe('demo');
  const doctor = await run(['doctor'], env());
  expect(doctor.output).toMatch(/ok +token +Signed in as @demo, by gitlab-mcp login\.\nok +scopes +api/);
  expect([output, doctor.output, ...server.stderr].join()).not.toMatch(new RegExp(`${token}|${refresh_token}`));

  expect(await run(['logout'], env())).toEqual({ code: 0, output: `Logged out of ${gitlab.url}.` });
  expect([granted(), stored()]).toEqual([[], others]);
  expect((await server.call('user.current')).text).toContain('Run gitlab-mcp login');
});

it('a new login needs no application id, and revokes the one before', async () => {
  seedLogin();
  expect((await logIn(['--read-only'])).code).toBe(0);
  expect(granted()).toMatchObject([{ token: stored()[gitlab.url].accessToken, scopes: ['read_api'] }]);
  const { text } = await (await serve()).call('issue.create', { project_id: 'demo/app', title: 'A' });
  expect(text).toContain('read_api');
  expect(gitlab.requests.filter(({ path }) => path.endsWith('/issues'))).toEqual([]);
});

it.each([
  ['no application', [], undefined, 'login needs --login-client-uid'],
  ['a confidential application', ['--login-client-uid=stand-in-server'], undefined, 'marked Confidential'],
  [
    'a flow that is off',
    undefined,
    ['/oauth/authorize_device', { status: 400, json: { error: 'access_denied' } }],
    'may not use the device flow',
  ],
  [
    'an old GitLab',
    undefined,
    ['/oauth/authorize_device', { status: 404, html: '<h1>404</h1>' }],
    'came in GitLab 17.3',
  ],
  [
    'an expired code',
    undefined,
    ['/oauth/token', { status: 400, json: { error: 'expired_token' } }],
    'The code expired',
  ],
  ['a denial', undefined, undefined, 'denied in the browser'],
])('login names %s, and stores nothing', async (_name, args, reply: any, message) => {
  if (reply) gitlab.on('POST', reply[0], reply[1]);
  const { code, output } = await logIn(args, '&deny=1');
  expect(output).toContain(message);
  expect([code > 0, readdirSync(home.path)]).toEqual([true, []]);
});

it('logout keeps a login that it could not revoke', async () => {
  seedLogin();
  gitlab.on('POST', '/oauth/revoke', { status: 503, html: '<h1>Down</h1>' });
  expect(await run(['logout'], env())).toEqual({ code: 1, output: expect.stringMatching(/503.*login is kept/) });
  expect(stored()[gitlab.url].refreshToken).toBe('first-refresh-token');
});

it('never sends a login to another instance, even on the same host', async () => {
  seedLogin();
  const result = await run([], { ...env(), GITLAB_URL: new URL(gitlab.url).origin });
  expect(result).toEqual({ code: 2, output: expect.stringContaining('run gitlab-mcp login') });
  expect(gitlab.requests).toEqual([]);
});

it('three servers with ten calls each refresh once, by the clock and after a 401', async () => {
  seedLogin(0);
  const three = await Promise.all([serve(), serve(), serve()]);
  const callAll = async () => {
    const calls = three.flatMap((server) => Array.from({ length: 10 }, () => server.call('user.current')));
    expect((await Promise.all(calls)).map(({ data, text }) => data?.username ?? text)).toEqual(Array(30).fill('demo'));
  };
  await callAll();
  expect(exchanges()).toHaveLength(1);
  granted()[0].expires_in = 0;
  await callAll();
  expect(exchanges()).toHaveLength(2);
  expect([stored()[gitlab.url].refreshToken, statSync(file()).mode & 0o777]).toEqual([
    granted()[0].refresh_token,
    0o600,
  ]);
});

it('a server that is told to end first stores the refresh that is under way', async () => {
  seedLogin(0);
  const server = await serve();
  const refresh = gitlab.hold('POST', '/oauth/token');
  const cancel = new AbortController();
  const call = server.call('user.current', {}, { signal: cancel.signal }).catch(() => {});
  await refresh.arrived;
  cancel.abort();
  await call;
  server.child.kill('SIGTERM');
  refresh.release();
  expect(await server.exited).toBe(0);
  expect(stored()[gitlab.url].refreshToken).toBe(granted()[0].refresh_token);
});

it('no action reads or replaces the file, under any name', async () => {
  seedLogin();
  linkSync(file(), join(home.path, 'link.json'));
  const server = await serve();
  for (const path of [file(), join(home.path, 'link.json')]) {
    const upload = await server.call('project.upload', { project_id: 'demo/app', file_path: path });
    const download = await server.call('project.export_download', { project_id: 'demo/app', output_path: path });
    for (const { text } of [upload, download]) expect(text).toMatch(/is hidden|own settings/);
  }
});

describe('the stored login', () => {
  it('is not refreshed for a 401 that is about rights', async () => {
    seedLogin();
    expect(await source().renew('first-access-token')).toBe('first-access-token');
    expect(exchanges()).toEqual([]);
  });

  it('outlasts an outage and the lock of a dead process', async () => {
    seedLogin(0);
    mkdirSync(`${file()}.lock`);
    utimesSync(`${file()}.lock`, 0, 0);
    gitlab.on('POST', '/oauth/token', { status: 502, html: '<h1>Down</h1>' }, { times: 1 });
    const login = source();
    await expect(login.current()).rejects.toThrow('GitLab answered 502');
    expect(await login.current()).toBe(granted()[0].token);
  });

  it('says to log in again once GitLab has revoked it', async () => {
    seedLogin();
    gitlab.state.tokens.pop();
    await expect(source().renew('first-access-token')).rejects.toThrow(/has ended the login.*Run gitlab-mcp login/);
  });

  it('opens in format 1', async () => {
    expect(await new LoginFile(SAMPLE, 'https://gitlab.example.com/gitlab').read()).toEqual({
      clientUid: 'sample-application',
      accessToken: 'sample-access-token',
      refreshToken: 'sample-refresh-token',
      expiresAt: '2027-01-02T12:00:00.000Z',
      scopes: ['api'],
    });
  });

  it.each([
    ['{"format":2,"logins":[]}', /later version of gitlab-mcp. Upgrade this one.$/],
    ['{"format":1,"logins":{"a":secret', /is damaged. Delete it, and run gitlab-mcp login.$/],
  ])('is left as it is when it holds %s', async (text, message) => {
    writeFileSync(file(), text);
    await expect(new LoginFile(file(), gitlab.url).change((_login, save) => save(undefined))).rejects.toThrow(message);
    expect(readFileSync(file(), 'utf8')).toBe(text);
  });
});
