import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { startStandIn } from '../../src/stand-in/index.js';
import { folder, gate, newFile, newSession, SERVER, withListener } from './gate.js';
import { onHttp, onStdio, replay } from './in-process.js';

const ONE_CELL = ['--mode', 'stdio', '--surface', 'dynamic', '--revision', '2025-11-25'];

// `npm run test:matrix` has every mode and surface.
test('the bundled sessions pass on stdio and HTTP, in both eras', async () => {
  const { code, stdout, report } = await gate(['replay', '--surface', 'dynamic', '--mode', 'stdio,sse-stateless']);
  expect([code === 0 ? '' : stdout, report.cells.length]).toEqual(['', 4]);
}, 600_000);

test('a session gives the same result with CRLF, with a BOM, and as JSON', async () => {
  const source = readFileSync('conformance/sessions/upload.yaml', 'utf8');
  const variants = [
    newFile('crlf.yaml', source.replaceAll('\n', '\r\n')),
    newFile('bom.yaml', `\uFEFF${source}`),
    newFile('json.json', `\uFEFF${JSON.stringify(parse(source), null, '\t').replaceAll('\n', '\r\n')}`),
  ];
  const { code, rows } = await gate(['replay', ...variants, ...ONE_CELL]);
  expect([code, rows('pass').length]).toEqual([0, 3]);
});

test('frames in the wrong place fail: an SSE server launched for a JSON mode', async () => {
  const launch = `json-stateless="${process.execPath}" "${SERVER}" --http --http-addr=127.0.0.1:{port}`;
  const { code, stdout } = await gate(['replay', 'wait-failed', '--launch', launch, '--revision', '2026-07-28']);
  expect([code, stdout]).toEqual([1, expect.stringContaining('on the post stream')]);
});

test('a server that is running already is judged through --url', async () => {
  const placeholder = await startStandIn();
  await placeholder.close();
  const env = { GITLAB_URL: placeholder.url, GITLAB_MCP_ALLOWED_UPLOAD_DIRS: folder, GITLAB_MCP_RATE_LIMIT_RPS: '0' };
  await withListener(
    [SERVER, '--http', '--http-addr=127.0.0.1:0'],
    async (url) => {
      const command = ['replay', 'wizard-issue', 'cancel-wizard-creating', 'upload', '--url', url];
      const blind = await gate(command);
      expect([blind.code, blind.stdout]).toEqual([2, expect.stringContaining('pass --gitlab-port')]);
      const { code, stdout } = await gate([
        ...command,
        '--gitlab-port',
        new URL(placeholder.url).port,
        '--files-dir',
        folder,
      ]);
      expect([code, stdout]).toEqual([0, expect.stringContaining('Conforms: 6 passed (')]);
    },
    env,
  );
});

const WORK = `version: 1
title: Work
calls:
  - tool: work
    arguments: { step_ms: 1, message: Working }
    token: 7
    steps:
      - series: { step: 1, size: 4, total: 4, message: Working, closing: Working }
      - result: ok
`;

test.concurrent.each([
  ['none', 0, 'Conforms: 1 passed, 1 cannot apply'],
  ['token-echo', 1, 'with token "7"'],
  ['none-after-result', 1, '| 5/10'],
  ['json-rpc-only', 1, 'not JSON-RPC'],
  ['late-frame', 1, '| 5/10'],
  ['banner', 1, 'not JSON-RPC: Server started'],
  ['fails-late', 1, 'The server said:\n  │ Traceback (most recent call last):\n  │   File'],
  ['two-results', 1, 'a second answer'],
  ['crash', 1, 'the server exited with code 3'],
  ['hang', 1, 'no result within 3 s'],
  ['flood-of-bytes', 1, 'the server flooded'],
])("a user's session on a server with the fault %s", async (fault, exit, words) => {
  const session = newFile('work.yaml', WORK);
  const options = {
    timeout_seconds: fault === 'hang' ? 3 : 40,
    revisions: fault === 'none' ? undefined : ['2025-11-25'],
  };
  const { code, text } = await replay(onStdio(fault), [session], options);
  expect([code, text]).toEqual([exit, expect.stringContaining(words)]);
});

test.concurrent.each([
  ['none', 0, 'only silence was seen after the cancel'],
  ['none-after-cancel', 1, '| 2/10'],
])('a session that ends in a cancel watches what follows, with the fault %s', async (fault, exit, words) => {
  const steps = [{ progress: 1, total: fault === 'none' ? 4 : 10 }, 'cancel'];
  const calls = [{ tool: 'work', arguments: { step_ms: fault === 'none' ? 5000 : 600 }, token: 7, steps }];
  const session = newFile('cancel.json', JSON.stringify({ version: 1, title: 'Cancel', calls }));
  const { code, text } = await replay(onStdio(fault), [session]);
  expect([code, text]).toEqual([exit, expect.stringContaining(words)]);
});

const expecting = (counts: number[], version = 2) => {
  const steps = [...counts.map((progress) => ({ progress, total: 4 })), { result: 'ok' }];
  return newSession({ version, calls: [{ tool: 'work', arguments: { step_ms: 1 }, token: 7, steps }] });
};

test.concurrent.each([
  ['increasing', [1, 1, 3, 4]],
  ['within-total', [1, 2, 3, 5]],
])('a session that expects a breach of %s fails as check does, unless waived or of version 1', async (rule, counts) => {
  const [plain, waived, old] = await Promise.all([
    replay(onHttp(rule), [expecting(counts)]),
    replay(onHttp(rule), [expecting(counts)], { waivers: [{ rule, reason: 'Known' }] }),
    replay(onHttp(rule), [expecting(counts, 1)]),
  ]);
  expect([plain.code, plain.text]).toEqual([1, expect.stringContaining(`a breach of ${rule}`)]);
  expect([waived.outcomes[0].status, old.code]).toEqual(['waived', 0]);
});

test.concurrent('the waiver of a session does not cover a server that dies in it', async () => {
  const file = expecting([1, 2, 3, 4]);
  const servers = { sound: onHttp('none'), dying: onStdio('crash') };
  const waivers = [{ session: basename(file, '.json'), server: 'dying', reason: 'Old wording' }];
  const { code, staleWaivers } = await replay({}, [file], { servers, waivers });
  expect([code, staleWaivers]).toEqual([1, []]);
});
