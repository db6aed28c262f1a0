import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';
import { selfSigned } from '../support/certificate.js';
import { useTempFolder } from '../support/temp-folder.js';
import { adapterFor, failureOf, zeros } from './setup.js';

const folder = useTempFolder('gitlab-ca');
const caFile = join(folder, 'ca.pem');
let identity;
let cleanUps: (() => unknown)[] = [];

beforeAll(async () => {
  identity = await selfSigned();
  writeFileSync(caFile, identity.cert);
});
afterEach(async () => {
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  cleanUps = [];
});

const countBytes = async (request, response) => response.end(JSON.stringify({ size: (await buffer(request)).length }));

async function serve(handler, scheme = 'http') {
  const server = scheme === 'http' ? http.createServer(handler) : https.createServer(identity, handler);
  const seen = { requests: 0, sockets: [] as net.Socket[] };
  server.prependListener('request', () => seen.requests++).on('connection', (socket) => seen.sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => (server.close(), seen.sockets.forEach((socket) => socket.destroy())));
  return { server, seen, url: `${scheme}://127.0.0.1:${(server.address() as net.AddressInfo).port}` };
}

describe('connections', () => {
  it('are kept for the next request, and leave no timer behind', async () => {
    const { url, seen } = await serve(countBytes);
    const { request, clock } = adapterFor(url);
    for (let round = 0; round < 3; round++) await request();
    expect([seen.sockets.length, clock.timers.size]).toEqual([1, 0]);
  });

  it('a write never takes one that a read left idle, and lets go of its own', async () => {
    const { url, seen, server } = await serve(countBytes);
    server.keepAliveTimeout = 0;
    const { request } = adapterFor(url);
    await request();
    await request({ method: 'POST' });
    await once(seen.sockets[1]!, 'close');
    expect(seen.sockets.map((socket) => socket.destroyed)).toEqual([false, true]);
  });

  it('a write that finds no server is tried again, and its upload is never read', async () => {
    const { url, server } = await serve(countBytes);
    await once(server.close(), 'close');
    const { request, clock } = adapterFor(url);
    const error = await failureOf(request({ method: 'PUT', upload: { ...zeros(1), open: undefined } }));
    expect(error.message).toBe(`Cannot reach GitLab at ${url}: ECONNREFUSED. Check GITLAB_URL and the network.`);
    expect([error.kind, clock.pauses.length]).toEqual(['unreachable', 3]);
  });

  describe.each(['http', 'https'])('over %s', (scheme) => {
    it.each([
      ['a reset', (request) => request.socket.destroy()],
      [
        'a cut body',
        (_request, response) => response.writeHead(200, { 'content-length': 9 }).write('{', () => response.destroy()),
      ],
    ])('%s repeats a read but not a write, on a new or a reused connection', async (_name, fault) => {
      const script = [fault, countBytes, fault, countBytes, fault];
      const { url, seen } = await serve((request, response) => script.shift()!(request, response), scheme);
      const { request } = adapterFor(url, { caFile });
      expect((await request()).body).toEqual({ size: 0 });
      expect((await failureOf(request({ method: 'POST' }))).message).toContain('may have succeeded');
      await request({ method: 'POST' });
      expect((await failureOf(request({ method: 'POST' }))).message).toContain('may have succeeded');
      expect(seen.requests).toBe(5);
    });
  });

  it('a stalled read is tried again; a stalled write is not', async () => {
    const { url, seen } = await serve((request, response) =>
      seen.requests === 2 ? countBytes(request, response) : clock.advance(request.method === 'GET' ? 30_000 : 75_000),
    );
    const { request, clock } = adapterFor(url);
    expect((await request()).body).toEqual({ size: 0 });
    expect((await failureOf(request({ method: 'POST' }))).message).toMatch(/silent for 75 s.*may have succeeded/);
    expect(seen.requests).toBe(3);
  });

  it('a download may be slow, but not silent', async () => {
    const { url, server } = await serve((_request, response) => response.flushHeaders());
    const { open, clock } = adapterFor(url);
    const [[, response], { body }] = await Promise.all([once(server, 'request'), open()]);
    const chunks = body[Symbol.asyncIterator]();
    for (let round = 0; round < 3; round++) {
      clock.advance(60_000);
      response.write('x');
      expect((await chunks.next()).done).toBe(false);
    }
    clock.advance(75_000);
    expect((await failureOf(chunks.next())).message).toContain('cut short (silent for 75 s)');
  });

  it('a reader that is slow is not blamed on GitLab', async () => {
    const { url } = await serve((_request, response) => response.end('all of it'));
    const { open, clock } = adapterFor(url);
    const { body } = await open();
    clock.advance(100_000);
    expect(String(await buffer(body))).toBe('all of it');
  });

  it('a cancel closes the connection and throws its reason', async () => {
    const { url, server } = await serve(() => {});
    const { request, cancel } = adapterFor(url);
    const failure = failureOf(request());
    const [, response] = await once(server, 'request');
    const reason = new Error('cancelled');
    cancel.abort(reason);
    await once(response, 'close');
    expect(await failure).toBe(reason);
  });
});

describe('an upload', () => {
  // In a thread of its own the server hangs up while we write, as a real one does.
  it.each([401, 413])('gets the %i of a server that answers early and hangs up', async (status) => {
    const worker = new Worker(
      `const server = require('net').createServer((socket) => socket.on('error', () => {}).once('data', () =>
         socket.write('HTTP/1.1 ${status} No\\r\\nContent-Length: 2\\r\\n\\r\\n{}', () => socket.destroy())));
       server.listen(0, '127.0.0.1', () => require('worker_threads').parentPort.postMessage(server.address().port));`,
      { eval: true },
    );
    cleanUps.push(() => worker.terminate());
    const { request } = adapterFor(`http://127.0.0.1:${(await once(worker, 'message'))[0]}`);
    for (let round = 0; round < 25; round++) {
      expect((await failureOf(request({ method: 'PUT', upload: zeros(4000, 16_384) }))).fault.status).toBe(status);
    }
  });

  it('is no success if the answer comes before its end', async () => {
    const { url } = await serve((_request, response) => response.end('{}'));
    const { message } = await failureOf(adapterFor(url).request({ method: 'PUT', upload: zeros(2000) }));
    expect(message).toContain('before it had the whole upload');
  });

  it('that GitLab takes and never answers is given up, and not sent again', async () => {
    const { url, seen } = await serve((request) => buffer(request).then(() => clock.advance(300_000)));
    const { request, clock } = adapterFor(url);
    const { message } = await failureOf(request({ method: 'PUT', upload: zeros(1, 10) }));
    expect([seen.requests, message]).toEqual([1, expect.stringMatching(/silent for 300 s.*may have succeeded/)]);
  });

  it('starts again after an early 429', async () => {
    const { url, seen } = await serve((request, response) =>
      seen.requests === 1 ? response.writeHead(429).end() : countBytes(request, response),
    );
    expect((await adapterFor(url).request({ method: 'PUT', upload: zeros(32) })).body).toEqual({ size: 2 ** 24 });
  });
});

describe('TLS', () => {
  it('an unknown CA names --ca-file, and is not tried again', async () => {
    const { url, seen } = await serve(countBytes, 'https');
    const { kind, message } = await failureOf(adapterFor(url).request({ method: 'POST' }));
    expect([kind, seen.sockets.length, message]).toEqual(['unreachable', 1, expect.stringContaining('--ca-file')]);
  });

  it.each([{ caFile }, { skipTlsVerify: true }])('connects with %j', async (trust) => {
    const { url } = await serve(countBytes, 'https');
    expect((await adapterFor(url, trust).request()).status).toBe(200);
  });

  it('says so when the server speaks plain HTTP, or the CA file is missing', async () => {
    const url = (await serve(countBytes)).url.replace('http', 'https');
    expect((await failureOf(adapterFor(url).request())).message).toContain('may speak plain http://');
    expect((await failureOf(adapterFor(url, { caFile: `${caFile}x` }).request())).message).toContain('Check --ca-file');
  });
});

describe('a proxy', () => {
  async function startProxy(refuseWith?: number) {
    const proxy = await serve((request, response) => {
      const { method, headers } = request;
      request.pipe(http.request(request.url, { method, headers, agent: false }, (reply) => reply.pipe(response)));
    });
    proxy.server.on('connect', (request, socket) => {
      if (refuseWith) return socket.end(`HTTP/1.1 ${refuseWith} No\r\n\r\n`);
      const onward = net.connect(Number(request.url!.split(':')[1]), '127.0.0.1');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward.on('error', () => {})).pipe(socket.on('error', () => {}));
    });
    return proxy;
  }

  it.each(['HTTP_PROXY', 'http_proxy', 'HTTPS_PROXY', 'https_proxy'])(
    'in %s carries reads and uploads',
    async (name) => {
      const { url } = await serve(countBytes, name.split('_')[0]!.toLowerCase());
      const proxy = await startProxy();
      process.env[name] = proxy.url;
      const { request } = adapterFor(url, { caFile });
      expect((await request()).status).toBe(200);
      expect((await request({ method: 'PUT', upload: zeros(3) })).body).toEqual({ size: 3 * 512 * 1024 });
      expect(proxy.seen.sockets).toHaveLength(2);
    },
  );

  it('may be given as host:port', async () => {
    const { url } = await serve(countBytes, 'https');
    const proxy = await startProxy();
    process.env.HTTPS_PROXY = new URL(proxy.url).host;
    await adapterFor(url, { caFile }).request();
    expect(proxy.seen.sockets).toHaveLength(1);
  });

  it.each(['NO_PROXY', 'no_proxy'])('is passed by for a host in %s', async (name) => {
    const [{ url }, proxy] = [await serve(countBytes), await startProxy()];
    Object.assign(process.env, { HTTP_PROXY: proxy.url, [name]: 'localhost,127.0.0.1' });
    await adapterFor(url).request();
    expect(proxy.seen.sockets).toHaveLength(0);
  });

  it('that refuses is named, without its password', async () => {
    const [{ url }, proxy] = [await serve(countBytes, 'https'), await startProxy(407)];
    process.env.HTTPS_PROXY = proxy.url.replace('//', '//me:hunter2@');
    const { message } = await failureOf(adapterFor(url).request({ method: 'POST' }));
    expect(message).toContain(`through the proxy ${new URL(proxy.url).host}: the proxy answered 407`);
    expect(message).not.toContain('hunter2');
  });
});
