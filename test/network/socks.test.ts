import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { adapterFor, failureOf } from '../gitlab/setup.js';
import { doctor } from '../support/doctor.js';
import { freePort } from '../support/process.js';
import { useGitLab } from '../support/server.js';
import { certificate, listen, socksProxy } from './setup.js';

const gitlab = useGitLab();

it('socks5h leaves the name to the proxy, and keeps the connection', async () => {
  const { address, hosts } = await socksProxy();
  process.env.ALL_PROXY = `socks5h://me:hunter2@${address}`;
  const { request } = adapterFor(gitlab.url.replace('127.0.0.1', 'localhost'), {}, gitlab.token);
  for (let round = 0; round < 2; round++) expect((await request()).body).toMatchObject({ username: 'demo' });
  expect(hosts).toEqual(['localhost']);
});

it('a write may be silent for longer than an idle connection lasts', async () => {
  process.env.ALL_PROXY = `socks5://me:hunter2@${(await socksProxy()).address}`;
  const server = http.createServer({ keepAliveTimeout: 0 });
  const { request } = adapterFor(`http://${await listen(server)}`);
  const slow = request({ method: 'POST' });
  const [, held] = await once(server, 'request');
  const quick = request({ method: 'POST' });
  const [{ socket }, response] = await once(server, 'request');
  response.end('{}');
  await Promise.all([quick, once(socket, 'close')]);
  held.end('{"done":true}');
  expect((await slow).body).toEqual({ done: true });
});

it("GitLab's certificate is still checked", async () => {
  process.env.HTTPS_PROXY = `socks5h://me:hunter2@${(await socksProxy()).address}`;
  const identity = await certificate('server');
  const url = `https://${await listen(https.createServer(identity, (_request, response) => response.end('{}')))}`;
  expect((await failureOf(adapterFor(url).request())).message).toContain('its TLS certificate is not trusted');
  expect((await adapterFor(url, { caFile: identity.certFile }).request()).status).toBe(200);
});

it('doctor names a live proxy, a wrong password, and a dead proxy', async () => {
  const { address } = await socksProxy();
  const through = (proxy) =>
    doctor({ GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token, ALL_PROXY: `socks5h://${proxy}` });
  const [live, wrong, dead] = await Promise.all(
    [`me:hunter2@${address}`, `me:hunter22@${address}`, `me:hunter2@127.0.0.1:${await freePort()}`].map(through),
  );
  expect(live).toMatchObject({ code: 0, proxy: `ok Through ${address}.` });
  expect(wrong).toMatchObject({ code: 1, proxy: expect.stringMatching(/^FAIL .*Authentication failed.*ALL_PROXY/) });
  expect(dead).toMatchObject({ code: 1, proxy: expect.stringMatching(/^FAIL .*ECONNREFUSED/) });
});
