import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import selfsigned from 'selfsigned';
import { freePort, launch } from '../support/process.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab({ basePath: '/gitlab' });

async function doctor(env = {}, args = []) {
  const { child, exited } = launch(['doctor', ...args], { GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token, ...env });
  const output = await text(child.stdout);
  expect(output).not.toMatch(/glpat|hunter2/);
  const lines = [...output.matchAll(/^(\w+) +(\w+) +(.*)$/gm)];
  return {
    code: await exited,
    ...Object.fromEntries(lines.map(([, verdict, name, rest]) => [name, `${verdict} ${rest}`])),
  };
}

/** Passes each request on to the stand-in, as a proxy or a TLS front would. */
async function front(server: http.Server) {
  server.on('request', (request, response) => {
    const target = new URL(new URL(request.url, gitlab.url).pathname, gitlab.url);
    http.get(target, { headers: request.headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `127.0.0.1:${(server.address() as any).port}`;
}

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
  const extensions = [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }] as any;
  const { private: key, cert } = await selfsigned.generate(undefined, {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions,
  });
  const env = { GITLAB_URL: `https://${await front(https.createServer({ key, cert }))}/gitlab` };
  const folder = mkdtempSync(join(tmpdir(), 'doctor-'));
  writeFileSync(join(folder, 'ca.pem'), cert);
  expect(await doctor(env)).toMatchObject({ code: 1, tls: expect.stringMatching(/^FAIL .*--ca-file/) });
  expect(await doctor(env, [`--ca-file=${folder}/ca.pem`])).toMatchObject({
    code: 0,
    tls: expect.stringMatching(/^ok /),
  });
  rmSync(folder, { recursive: true });
});
