// What stands between the gate and a server: nginx, authentication, a closed port.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { freePort } from '../../conformance/wire/free-port.js';
import { ServerProcess } from '../../conformance/wire/process.js';
import { describeWith, findProgram } from '../support/programs.js';
import { newPath } from './gate.js';
import { judge, LEGACY, listen, MODERN, onHttp, onStdio, QUICK, testAll } from './in-process.js';

const statusesIn = (outcomes: any[], revision: string) => [
  ...new Set(outcomes.flatMap(({ cell, status }) => (cell.revision === revision ? status : []))),
];

describeWith(['nginx'], 'behind nginx', () => {
  let nginx: ServerProcess, origin: string;

  beforeAll(async () => {
    const backend = await listen(onHttp('none', [LEGACY, MODERN]).app({}));
    const [port, nobody, folder] = [await freePort(), await freePort(), newPath('nginx')];
    const modern = (action: string) => `if ($http_mcp_protocol_version = ${MODERN}) { ${action}; }`;
    const locations = {
      gzip: 'gzip on; gzip_types text/event-stream;',
      'gzip-unbuffered': 'gzip on; gzip_types text/event-stream; proxy_buffering off;',
      'gzip-json': 'gzip on; gzip_types application/json; proxy_buffering off;',
      502: modern(`proxy_pass http://127.0.0.1:${nobody}`),
      401: modern('return 401'),
      400: modern('return 400'),
      dropped: modern('return 444'),
    };
    mkdirSync(folder);
    writeFileSync(
      join(folder, 'nginx.conf'),
      `daemon off; master_process off; pid nginx.pid; error_log stderr debug;
      events {}
      http {
        access_log off; error_log stderr error; proxy_http_version 1.1;
        ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`).join(' ')}
        server {
          listen 127.0.0.1:${port};
          ${Object.entries(locations)
            .map(([path, lines]) => `location = /${path} { ${lines} proxy_pass ${backend}; }`)
            .join('\n')}
        }
      }`,
    );
    nginx = new ServerProcess({ argv: [findProgram('nginx')!, '-e', 'stderr', '-p', folder, '-c', 'nginx.conf'] });
    await new Promise((resolve, reject) => {
      // nginx logs this once its sockets are open.
      nginx.child.stderr.on('data', () => nginx.log.includes('RLIMIT_NOFILE') && resolve(null));
      void nginx.ended.then(reject);
    });
    origin = `http://127.0.0.1:${port}`;
  });
  afterAll(() => nginx?.stop());

  testAll(
    'with the location %s, the exit code is %i',
    [
      ['gzip', 1, /✗ live: [^]*compressed with gzip.*gzip_types/],
      ['gzip-unbuffered', 0, /Conforms/],
      ['gzip-json', 0, /Conforms/],
      ['502', 2, /server\/discover failed: the server answered HTTP 502/],
      ['401', 2, /HTTP 401 \(pass credentials/],
      ['400', 2, /HTTP 400/],
      ['dropped', 2, /failed: socket hang up/],
    ],
    async (path, exit, words) => {
      const { code, text, outcomes, rows } = await judge({ url: `${origin}/${path}` }, { revisions: undefined });
      expect([code, text, rows('fail')]).toEqual([exit, expect.stringMatching(words), exit === 1 ? ['live'] : []]);
      expect(text).not.toContain('does not speak');
      if (exit === 2)
        expect([statusesIn(outcomes, MODERN), statusesIn(outcomes, LEGACY)]).toEqual([['unjudged'], ['pass', 'n/a']]);
    },
  );
});

/** Refuses 2026-07-28 with a JSON-RPC error that has no id, as the SDKs' transports do. */
function refusing(status: number, code: number) {
  const [serve] = onHttp('none').app({}).listeners('request');
  return createServer((request, response) => {
    if (request.headers['mcp-protocol-version'] !== MODERN) return serve(request, response);
    response.writeHead(status).end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code, message: 'No' } }));
  });
}

test.concurrent.each([
  [400, -32000, 'n/a'],
  [400, -32022, 'n/a'],
  [404, -32601, 'n/a'],
  [400, -32020, 'unjudged'],
  [401, -32001, 'unjudged'],
  [429, -32000, 'unjudged'],
  [500, -32603, 'unjudged'],
])('HTTP %i with the error %i leaves the revision %s', async (status, code, verdict) => {
  const { outcomes } = await judge({ app: () => refusing(status, code) }, { ...QUICK, revisions: undefined });
  expect(statusesIn(outcomes, MODERN)).toEqual([verdict]);
});

test.concurrent.each([
  ['a closed port', async () => ({ url: `http://127.0.0.1:${await freePort()}/mcp` }), 'ECONNREFUSED'],
  ['a crash', async () => onStdio('crash-at-discover'), 'exited with code 4'],
])('%s is no answer about a revision', async (_, server, words) => {
  const { code, text, outcomes } = await judge(await server(), { ...QUICK, revisions: undefined, jobs: 1 });
  expect([code, statusesIn(outcomes, MODERN), text]).toEqual([2, ['unjudged'], expect.stringContaining(words)]);
});
