import * as v2 from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { accept, initialized, post, startCall, textOf } from '../support/by-hand.js';
import { ANSWERS, confirm, startWizard, upToSummary } from '../support/issue-wizard.js';
import { freePort, launch, launchHttp } from '../support/process.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const INFO = '/oauth/token/info';
const OAUTH = ['--auth-mode=oauth', '--oauth-client-uid=stand-in-app'];
const checks = () => gitlab.requests.filter(({ path }) => path === INFO).length;

let server;
let url: string;
let metadataUrl: string;
beforeAll(async () => {
  const address = `127.0.0.1:${await freePort()}`;
  url = `http://${address}/mcp`;
  metadataUrl = `http://${address}/.well-known/oauth-protected-resource/mcp`;
  server = await launchHttp([...OAUTH, `--http-addr=${address}`, `--public-url=${url}`], { GITLAB_URL: gitlab.url });
});
afterAll(() => server.stop());

let issued = 0;
function issue(facts = {}) {
  const record = {
    id: ++issued,
    token: `oauth-token-${issued}`,
    user_id: 1,
    scopes: ['api'],
    application: 'stand-in-app',
    expires_in: 7200,
    ...facts,
  };
  gitlab.state.tokens.push(record);
  return record;
}
const ping = (token?: string, headers = {}) => post({ url, token }, { id: 1, method: 'ping' }, headers);

/** What an application gives the SDK: somewhere to keep things, and a browser. */
function newProvider() {
  const kept: any = {};
  const redirectUrl = 'http://127.0.0.1/callback';
  return {
    kept,
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl] },
    clientInformation: () => ({ client_id: 'stand-in-app' }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    async redirectToAuthorization(page: URL) {
      const { headers } = await fetch(page, { redirect: 'manual' });
      kept.code = new URL(headers.get('location')!).searchParams.get('code');
    },
  };
}

const info = { name: 'test', version: '1' };
const modern = { versionNegotiation: { mode: { pin: '2026-07-28' } } };

it.each([
  ['1.x', () => new Client1(info), Transport1],
  ['2.x', () => new v2.Client(info, modern), v2.StreamableHTTPClientTransport],
])('signs in an SDK %s client, which renews its token when that ends', async (_sdk, newClient: any, Transport: any) => {
  const authProvider = newProvider();
  const unsigned = new Transport(new URL(url), { authProvider });
  await expect(newClient().connect(unsigned)).rejects.toThrow();
  await unsigned.finishAuth(authProvider.kept.code);
  expect(authProvider.kept.tokens.scope).toBe('api');

  const client = newClient();
  await client.connect(new Transport(new URL(url), { authProvider }));
  const list = () =>
    client.callTool({ name: 'gitlab_execute_action', arguments: { action: 'branch.list', params: { project_id: 1 } } });
  expect((await list()).structuredContent.branches).toHaveLength(20);
  expect(checks()).toBe(1);

  const first = authProvider.kept.tokens.access_token;
  gitlab.state.tokens.find(({ token }) => token === first)!.expires_in = 0;
  expect(textOf(await list())).toMatch(/401/);
  expect((await list()).structuredContent.branches).toHaveLength(20);
  expect(authProvider.kept.tokens.access_token).not.toBe(first);
  expect(server.stderr.join()).not.toContain(first);
  await client.close();
});

it('publishes its metadata to anyone', async () => {
  const response = await fetch(metadataUrl, { headers: { Origin: 'https://client.example' } });
  expect(response.headers.get('access-control-allow-origin')).toBe('*');
  expect(await response.json()).toMatchObject({
    resource: url,
    authorization_servers: [gitlab.url],
    scopes_supported: ['api'],
  });
  expect((await fetch(metadataUrl, { method: 'OPTIONS' })).status).toBe(204);
});

it.each([
  ['no token', () => ping(), 401, ''],
  ['a PRIVATE-TOKEN header', () => ping(undefined, { 'PRIVATE-TOKEN': issue().token }), 401, ''],
  ['a personal token', () => ping(gitlab.token), 401, 'error="invalid_token", '],
  ['an expired token', () => ping(issue({ expires_in: 0 }).token), 401, 'error="invalid_token", '],
  ["another application's token", () => ping(issue({ application: 'other' }).token), 401, 'error="invalid_token", '],
  ['a token of no user', () => ping(issue({ user_id: null }).token), 401, 'error="invalid_token", '],
  [
    'a token that cannot use the API',
    () => ping(issue({ scopes: ['mcp'] }).token),
    403,
    'error="insufficient_scope", ',
  ],
])('challenges %s', async (_case, send, status, error) => {
  const response = await send();
  expect(response.status).toBe(status);
  expect(response.headers['www-authenticate']).toBe(`Bearer ${error}resource_metadata="${metadataUrl}", scope="api"`);
});

it.each([
  ['answers 502', () => gitlab.on('GET', INFO, { status: 502, html: '<h1>Bad gateway</h1>' })],
  ['limits the rate', () => gitlab.on('GET', INFO, { status: 429, text: 'Retry later' })],
  ['shows a page', () => gitlab.on('GET', INFO, { html: '<h1>Maintenance</h1>' })],
  ['resets the connection', () => gitlab.on('GET', INFO, { reset: true })],
])('answers 503 and no challenge when GitLab %s, and serves the tokens that it knows', async (_case, arrange) => {
  const known = issue().token;
  await ping(known);
  arrange();
  const { status, headers } = await ping(issue().token);
  expect([status, headers['retry-after'], headers['www-authenticate']]).toEqual([503, '5', undefined]);
  expect((await ping(known)).status).toBe(200);
});

it('refuses a write for a read_api token without asking GitLab', async () => {
  const next = await startCall({ url, token: issue({ scopes: ['read_api'] }).token }, 'issue.create', {
    project_id: 1,
    title: 'No',
  });
  expect(textOf((await next()).result)).toMatch(/only the read_api scope/);
  expect(gitlab.requests.map(({ path }) => path)).toEqual([INFO]);
});

describe('a token that is refreshed during a wizard', () => {
  it('finishes it in 2026-07-28', async () => {
    const old = issue();
    const summary = await upToSummary({ url, token: old.token });
    old.expires_in = 0;
    expect((await confirm({ url, token: issue().token }, summary)).structuredContent.title).toBe(ANSWERS[0].title);
  });

  it('finishes it in the 2025 era', async () => {
    const [old, renewed] = [issue(), issue()];
    const sender = await initialized({ url, token: old.token });
    const next = await startWizard(sender);
    old.expires_in = 0;
    for (const content of ANSWERS) await accept({ ...sender, token: renewed.token }, await next(), content);
    expect((await next()).result.structuredContent.title).toBe(ANSWERS[0].title);
    expect(writes(gitlab).map(({ headers }) => headers.authorization)).toEqual([`Bearer ${renewed.token}`]);
  });
});

it.each([
  [['--auth-mode=oauth', '--public-url=https://mcp.example.com/mcp'], /needs --oauth-client-uid/],
  [OAUTH, /needs --public-url/],
  [['--oauth-client-uid=stand-in-app'], /no effect unless --auth-mode is oauth/],
])('does not start with only %j', async (args, message) => {
  const { exited, stderr } = launch(['--http', '--http-addr=127.0.0.1:0', ...args], { GITLAB_URL: gitlab.url });
  expect(await exited).toBe(2);
  expect(stderr.join()).toMatch(message);
});
