import { spawn } from 'node:child_process';
import { createPrivateKey } from 'node:crypto';
import { once } from 'node:events';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import type { TLSSocket } from 'node:tls';
import { resolveConfig } from '../../src/config/config.js';
import { adapterFor, failureOf } from '../gitlab/setup.js';
import { doctor } from '../support/doctor.js';
import { freePort } from '../support/process.js';
import { describeWith, findProgram } from '../support/programs.js';
import { useGitLab } from '../support/server.js';
import { certificate, fileWith, folder, listen, passOn, socksProxy } from './setup.js';

const gitlab = useGitLab();
const matching = expect.stringMatching;
const [server, client, stranger, ending, ended] = await Promise.all([
  certificate('server'),
  certificate('client'),
  certificate('stranger'),
  certificate('ending', 3),
  certificate('ended', -1),
]);
const passphrase = ' hunter2 ';
const lockedKey = createPrivateKey(client.key).export({
  type: 'pkcs8',
  format: 'pem',
  cipher: 'aes-256-cbc',
  passphrase,
});
const lockedKeyFile = fileWith('locked.key', lockedKey as string);
const trust = { caFile: server.certFile };
const showing = ({ certFile, keyFile }) => ({ ...trust, clientCertFile: certFile, clientKeyFile: keyFile });
const asking = { ...server, requestCert: true, ca: [client.cert, ending.cert] };
const shownOn = (socket) => (socket as TLSSocket).getPeerCertificate().subject?.CN;

async function front(options = {}) {
  const strict = https.createServer({ ...asking, ...options }, (request, response) =>
    passOn(gitlab.url, request, response),
  );
  return `https://${await listen(strict)}`;
}

it.each([
  ['in two files', showing(client)],
  ['in one file', { ...trust, clientCertFile: fileWith('both.pem', `${client.cert}\n${client.key}`) }],
  ['with a passphrase', { ...showing(client), clientKeyFile: lockedKeyFile, clientKeyPassphrase: passphrase }],
  ['with no check of the server', { ...showing(client), caFile: undefined, skipTlsVerify: true }],
])('a certificate %s gets through', async (_name, options) => {
  const gitlabUrl = await front();
  const { request } = adapterFor(gitlabUrl, resolveConfig({ gitlabUrl, ...options }), gitlab.token);
  expect((await request()).body).toMatchObject({ username: 'demo' });
});

it.each([
  [trust, {}, 'wants a valid client certificate'],
  [trust, { maxVersion: 'TLSv1.2' }, 'may want a client certificate'],
  [{ ...showing(client), clientKeyFile: lockedKeyFile }, {}, 'PASSPHRASE does not open it'],
  [
    { ...showing(client), clientKeyFile: lockedKeyFile, clientKeyPassphrase: 'wrong' },
    {},
    'PASSPHRASE does not open it',
  ],
  [{ ...showing(client), clientKeyFile: stranger.keyFile }, {}, 'does not belong to the certificate'],
  [{ ...trust, clientCertFile: client.certFile }, {}, 'no private key'],
  [{ ...trust, clientCertFile: client.keyFile }, {}, 'holds no certificate'],
  [{ ...trust, clientCertFile: `${folder}/missing.pem` }, {}, 'no such file'],
])('a failure is named (%#)', async (options, tls, cause) => {
  expect((await failureOf(adapterFor(await front(tls), options).request())).message).toContain(cause);
});

it.each(['no', 'a SOCKS', 'an HTTPS'])('through %s proxy, only GitLab sees the certificate', async (kind) => {
  const seen: unknown[] = [];
  const curious = { ...asking, rejectUnauthorized: false };
  const storage = await listen(
    https.createServer(curious, ({ socket }, response) => response.end(`storage saw ${shownOn(socket)}`)),
  );
  const own = await listen(
    https.createServer(asking, (_request, response) =>
      response.writeHead(302, { location: `https://${storage}/file` }).end(),
    ),
  );
  const proxy = https.createServer(curious).on('connect', ({ url }, socket) => {
    seen.push(shownOn(socket));
    const target = net.connect(Number(url.split(':')[1]), '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => {})
      .pipe(target.on('error', () => {}))
      .pipe(socket);
  });
  if (kind === 'a SOCKS') process.env.HTTPS_PROXY = `socks5h://me:hunter2@${(await socksProxy()).address}`;
  if (kind === 'an HTTPS') process.env.HTTPS_PROXY = `https://${await listen(proxy)}`;
  expect(await text((await adapterFor(`https://${own}`, showing(client)).open()).body)).toBe('storage saw undefined');
  expect(seen).toEqual(kind === 'an HTTPS' ? [undefined, undefined] : []);
});

it.each([
  [{ clientKeyFile: 'key.pem' }, 'no effect without clientCertFile'],
  [{ clientCertFile: 'cert.pem', gitlabUrl: 'http://127.0.0.1' }, 'needs an https:// address'],
])('the options %j are refused', (options, message) => expect(() => resolveConfig(options)).toThrow(message));

it.each([
  ['none', undefined, 1, /^FAIL .*--client-cert-file/],
  ['a good one', client, 0, /^ok .*CN=client/],
  ['one about to end', ending, 0, /^warn .*expires on/],
  ['one that has ended', ended, 1, /^FAIL .*expired on/],
  ["a stranger's", stranger, 1, /^warn .*may have been refused/],
])('doctor judges %s', async (_name, shown, code, finding) => {
  const flags = shown ? [`--client-cert-file=${shown.certFile}`, `--client-key-file=${shown.keyFile}`] : [];
  const env = { GITLAB_URL: await front(), GITLAB_TOKEN: gitlab.token, GITLAB_MCP_CA_FILE: server.certFile };
  expect(await doctor(env, flags)).toMatchObject({ code, cert: matching(finding) });
});

describeWith(['nginx'], 'behind nginx', () => {
  it('a good certificate gets through, and a missing or unknown one is named', async () => {
    const port = await freePort();
    const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
    const configuration = `daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}
      http { access_log off; ${temporary.join(' ')}
        server { listen 127.0.0.1:${port} ssl; ssl_certificate ${server.certFile}; ssl_certificate_key ${server.keyFile};
          ssl_client_certificate ${client.certFile}; ssl_verify_client on; location / { proxy_pass ${gitlab.url}; } } }`;
    const nginx = spawn(findProgram('nginx'), [
      '-p',
      folder,
      '-e',
      'stderr',
      '-c',
      fileWith('nginx.conf', configuration),
    ]);
    try {
      // Its first notice comes once it has read its configuration, and `getrlimit` once it listens.
      for (let log = ''; !/getrlimit|emerg/.test(log);) log += (await once(nginx.stderr, 'data'))[0];
      const ask = (options) => adapterFor(`https://127.0.0.1:${port}`, options, gitlab.token).request();
      expect((await ask(showing(client))).body).toMatchObject({ username: 'demo' });
      for (const options of [trust, showing(stranger)])
        expect((await failureOf(ask(options))).message).toContain('wants a valid client certificate');
    } finally {
      nginx.kill();
      await once(nginx, 'close');
    }
  });
});
