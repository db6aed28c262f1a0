import http from 'node:http';
import https from 'node:https';
import { certificate, listen, passOn } from '../network/setup.js';
import { doctor as runDoctor } from '../support/doctor.js';
import { freePort } from '../support/process.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab({ basePath: '/gitlab' });

const doctor = (env = {}, args = []) => runDoctor({ GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token, ...env }, args);

/** Passes each request on to the stand-in, as a proxy or a TLS front would. */
const front = (server: http.Server) =>
  listen(server.on('request', (request, response) => passOn(gitlab.url, request, response)));

it('passes a working setup, and only reads', async () => {
  expect(await doctor()).toEqual({
    code: 0,
    url: `ok ${gitlab.url} answers.`,
    proxy: 'ok None is used.',
    tls: 'warn Tokens travel unencrypted. Use https:// in GITLAB_URL.',
    token: 'ok Signed in as @demo.',
    scopes: 'ok api: reads and writes.',
    version: 'ok GitLab 19.4.0.',
  });
  expect(writes(gitlab)).toEqual([]);
});

const SELF = '/personal_access_tokens/self';
const tomorrow = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);

it.each([
  ['/version', { status: 200, html: '<h1>Sign in</h1>' }, 1, 'url', /^FAIL .*HTML page.*sign-in gateway/],
  ['/version', { status: 404, json: {} }, 1, 'url', /^FAIL .*sub-path/],
  ['/user', { status: 401, json: {} }, 1, 'token', /^FAIL .*expired or revoked.*personal_access_tokens/],
  [SELF, { status: 200, json: { scopes: ['read_user'] } }, 1, 'scopes', /^FAIL .*neither api nor read_api/],
  [SELF, { status: 200, json: { scopes: ['read_api'] } }, 0, 'scopes', /^warn .*no action can write/],
  [SELF, { status: 200, json: { scopes: ['api'], expires_at: tomorrow } }, 0, 'token', /^warn .*expires on/],
  ['/version', { status: 200, json: { version: '15.11.13' } }, 0, 'version', /^warn GitLab 15.11.13.*Upgrade to 16.0/],
  ['/version', { status: 200, json: { version: '16.0.0-ee' } }, 0, 'version', /^ok GitLab 16.0.0-ee/],
])('judges %s answering %j', async (route, reply, code, check, finding) => {
  gitlab.on('GET', route, reply);
  expect(await doctor()).toMatchObject({ code, [check]: expect.stringMatching(finding) });
  if (check === 'url') expect(gitlab.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

it('needs a token on stdio, and none over HTTP', async () => {
  expect(await doctor({ GITLAB_TOKEN: '' })).toMatchObject({ code: 1, token: expect.stringMatching(/^FAIL No token/) });
  expect(await doctor({ GITLAB_TOKEN: '' }, ['--http'])).toMatchObject({
    code: 0,
    token: expect.stringMatching(/^skip/),
  });
});

it('tells a dead address from a dead proxy, and names a live proxy', async () => {
  const closed = `127.0.0.1:${await freePort()}`;
  expect(await doctor({ GITLAB_URL: `http://${closed}` })).toMatchObject({
    code: 1,
    url: expect.stringMatching(/^FAIL .*ECONNREFUSED/),
    token: 'skip Not checked.',
  });
  expect(await doctor({ HTTP_PROXY: `http://me:hunter2@${closed}` })).toMatchObject({
    code: 1,
    proxy: expect.stringMatching(/^FAIL .*NO_PROXY/),
  });
  const proxy = await front(http.createServer());
  expect(await doctor({ HTTP_PROXY: `http://me:hunter2@${proxy}` })).toMatchObject({
    code: 0,
    proxy: `ok Through ${proxy}.`,
  });
});

it('says how to trust a private CA', async () => {
  const { key, cert, certFile } = await certificate('gitlab');
  const env = { GITLAB_URL: `https://${await front(https.createServer({ key, cert }))}/gitlab` };
  expect(await doctor(env)).toMatchObject({ code: 1, tls: expect.stringMatching(/^FAIL .*--ca-file/) });
  expect(await doctor(env, [`--ca-file=${certFile}`])).toMatchObject({
    code: 0,
    tls: expect.stringMatching(/^ok /),
  });
});
