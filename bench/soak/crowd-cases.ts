// What one caller can send, at the limits, to stall or crash a server that others share.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { JsonObject } from '../../src/core/common/json.js';
import { times } from '../inputs.js';
import { type Result, resultOf } from './client.js';
import { inLanes, MiB, type Run } from './run.js';
import type { Rig } from './server.js';
import type { Message, Sent, Wire } from './wire.js';

export interface Stage {
  readonly run: Run;
  readonly rig: Rig;
  readonly wire: Wire;
  /** Resolves once the second caller has been through a few more calls. */
  readonly letOtherCall: () => Promise<void>;
}

/** Gives the answers that it got. Each must be a result or a clear refusal. */
export type CrowdCase = (stage: Stage) => Promise<Result[]>;

const ROOM = 4 * MiB - 1000;
const VALUES = 49_000;
const KEYS = 9990;

const bearer = (token: string): Record<string, string> => ({ authorization: `Bearer ${token}` });
const json = (message: unknown): string =>
  JSON.stringify(
    Array.isArray(message)
      ? message.map((each: object) => ({ jsonrpc: '2.0', ...each }))
      : { jsonrpc: '2.0', ...(message as object) },
  );
const tool = (name: string, args: JsonObject, id = 1): Message => ({
  id,
  method: 'tools/call',
  params: { name, arguments: args },
});
const execute = (action: string, params: JsonObject): Message =>
  tool('gitlab_execute_action', { action, params: { project_id: 1, ...params } });
const newFile = (content: string): Message =>
  execute('repository.file_create', { file_path: 'a', branch: 'main', commit_message: 'm', content });
const searches = times(100, (id) =>
  tool('gitlab_find_action', { query: 'list the merge requests of a project', limit: 50 }, id),
);
const answerOf = async ({ response }: Sent): Promise<Result> =>
  resultOf((await response) ?? { error: { code: 0, message: '' } });

/** One message, with a token that GitLab knows. */
const one =
  (write: () => unknown): CrowdCase =>
  async ({ wire, rig }) => [await answerOf(wire.send(json(write()), bearer(rig.gitlab.token)))];

const note = (lines: number): CrowdCase =>
  one(() =>
    execute('issue.note_create', {
      project_id: 'platform/shop',
      issue_iid: 1,
      body: `/close\n${`${'>'.repeat(31)}\n\n`.repeat(lines)}`,
    }),
  );

const wrongNames =
  (count: number): CrowdCase =>
  (stage) => {
    const files = times(1000, (n) => `src/components/area-${n % 40}/widget-${n}.ts`).map((path) => ({
      old_path: path,
      new_path: path,
      diff: '@@ -1 +1 @@\n-a\n+b\n',
    }));
    stage.rig.gitlab.on('GET', '*/diffs', { json: files });
    const wrong = times(count, (n) => `lib/components/zone-${n % 40}/gadget-${n}.js`);
    return one(() => execute('merge_request.review_context', { project_id: 2, merge_request_iid: 1, files: wrong }))(
      stage,
    );
  };

const manyLabels: CrowdCase = (stage) => {
  const labels = times(VALUES, (n) => `label-${n}`);
  // The stand-in would take minutes to create them.
  stage.rig.gitlab.on('POST', '*/issues', { status: 201, json: { iid: 1, title: 'a', labels } });
  return one(() => execute('issue.create', { title: 'a', labels }))(stage);
};

/** `count` new files, `width` at a time, while GitLab answers none. */
const flood =
  (count: number, content: () => string, { token = '', width = count } = {}): CrowdCase =>
  async ({ run, rig, wire, letOtherCall }) => {
    let release = (): void => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    rig.gitlab.on('POST', '*/repository/files/*', () =>
      released.then(() => ({ status: 201, json: { file_path: 'a' } })),
    );
    const body = json(newFile(content()));
    const sent: Sent[] = [];
    await inLanes(
      run.scaled(count, 40),
      width,
      (index) =>
        new Promise((onHead) => {
          sent.push(wire.send(body, bearer(token || `poser-${index}`), { onHead }));
          void sent.at(-1)?.response.then(onHead);
        }),
    );
    await letOtherCall();
    release();
    return Promise.all(sent.map(answerOf));
  };

const strays =
  (count: number, write: () => Message): CrowdCase =>
  async ({ run, wire }) => {
    const sent = times(run.scaled(count, 20), (index) =>
      wire.send(write(), { ...bearer(`poser-${index}`), 'mcp-session-id': 'any' }),
    );
    // One that is passed on gets no body.
    return (await Promise.all(sent.map(({ response }) => response))).map((response) => resultOf(response ?? {}));
  };

/** `count` connections that each send a request, and read nothing of the reply. */
const deaf =
  (count: number, write: () => string, isChunked = false): CrowdCase =>
  async ({ run, rig, letOtherCall }) => {
    const body = write();
    const framing = isChunked ? 'Transfer-Encoding: chunked' : `Content-Length: ${body.length}`;
    const sockets: Socket[] = [];
    await inLanes(isChunked ? count : run.scaled(count, 20), 10, async (index) => {
      const socket = connect(Number(new URL(rig.url).port), '127.0.0.1').on('error', () => {});
      sockets.push(socket);
      const headers = [
        'Host: localhost',
        `Authorization: Bearer poser-${index}`,
        'Content-Type: application/json',
        framing,
      ];
      socket.write(['POST /mcp HTTP/1.1', ...headers, '', body].join('\r\n'));
      await once(socket, 'readable');
    });
    await letOtherCall();
    for (const socket of sockets) socket.destroy();
    return [];
  };

const byteByByte = (text: string): string => `${text.replace(/./g, '1\r\n$&\r\n')}0\r\n\r\n`;
const manyKeys = (count = KEYS): JsonObject => Object.fromEntries(times(count, (n) => [`key${n}`, n]));
const initialize = (capabilities: JsonObject, more = {}): Message => ({
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities, clientInfo: { name: 'soak', version: '1', ...more } },
});

export const CROWD_CASES: Record<string, CrowdCase> = {
  'a note of nested quotes, 1 MB': note(30_000),
  'a note of nested quotes, 1.5 MB': note(43_000),
  'a note of nested quotes, 4 MB': note(115_000),
  '2,000 wrong names for 1,000 changed files': wrongNames(2000),
  '20,000 wrong names for 1,000 changed files': wrongNames(20_000),
  '150 files of 3.9 MB, under one token': flood(150, () => 'x'.repeat(3_900_000), { token: 'poser' }),
  '150 files of 3.9 MB, each under its own token': flood(150, () => 'x'.repeat(3_900_000)),
  'the same, in text of two bytes a character': flood(150, () => `€${'x'.repeat(3_900_000)}`),
  '2,000 files of 100 KB': flood(2000, () => 'x'.repeat(100_000), { width: 40 }),
  '20 stray responses of 3 MB': strays(20, () => ({ id: randomUUID(), result: { text: 'x'.repeat(3e6) } })),
  '100 stray responses of 1 MB': strays(100, () => ({ id: randomUUID(), result: { text: 'x'.repeat(1e6) } })),
  '20 stray cancels of 3 MB': strays(20, () => ({
    method: 'notifications/cancelled',
    params: { requestId: 'x'.repeat(3e6) },
  })),
  '150 replies of 4 MiB, unread': deaf(150, () => json({ id: 'x'.repeat(ROOM), method: 'ping' })),
  '50 batches of 100 searches, unread': deaf(50, () => json(searches)),
  'a body of 400 KB, a byte at a time': deaf(1, () => byteByByte(json(newFile('x'.repeat(400_000)))), true),
  'a search of 4 MiB': one(() => tool('gitlab_find_action', { query: 'merge request '.repeat(ROOM / 14) })),
  '49,000 labels': manyLabels,
  '49,000 fields': one(() => execute('issue.list', { fields: times(VALUES, (n) => `field${n}`) })),
  'a field with 2 million parts': one(() => execute('issue.list', { fields: ['a.'.repeat(2e6)] })),
  'a field with 16,000 parts': one(() => execute('issue.list', { fields: ['a.'.repeat(16_000)] })),
  'a filter of 4 MiB': one(() => execute('issue.list', { search: 'a b/'.repeat(1e6) })),
  '49,000 unknown parameters': one(() => execute('issue.list', manyKeys(VALUES))),
  '9,990 unknown parameters': one(() => execute('issue.list', manyKeys())),
  '9,990 keys in _meta': one(() => ({ id: 1, method: 'ping', params: { _meta: manyKeys() } })),
  '9,990 malformed capabilities': one(() => initialize({ experimental: manyKeys() })),
  '24,000 malformed icons': one(() => initialize({}, { icons: times(24_000, () => ({})) })),
};
