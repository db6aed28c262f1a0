// Messages that are too large, deep or wide, or malformed, to a server with a small heap.
import { times } from '../inputs.js';
import { Client, isUnclear, resultOf, timeOrdinaryCalls } from './client.js';
import { MiB, type Run } from './run.js';
import { withRig } from './server.js';
import { wireTo } from './wire.js';

const HEAP_MIB = 64;
const ROOM = 4 * MiB - 1000;

const filledWith = (unit: string, room = ROOM): string => unit.repeat(Math.floor(room / unit.length));
const list = (item: string): string => `[${filledWith(`${item},`)}${item}]`;
const nested = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth);
const manyKeys = (count: number): string => `{${times(count, (key) => `"k${key}":0`).join()}}`;
const toolCall = (params: string): string => `{"jsonrpc":"2.0","id":"x","method":"tools/call","params":${params}}`;
const execute = (params: string): string =>
  toolCall(`{"name":"gitlab_execute_action","arguments":{"action":"issue.create","params":${params}}}`);
const withField = (name: string, value: string): string => execute(`{"project_id":1,"title":"t","${name}":${value}}`);

const MESSAGES: Record<string, () => string> = {
  'one byte too many': () => filledWith('x', 4 * MiB + 1),
  '100 MiB': () => withField('description', `"${filledWith('x', 100 * MiB)}"`),
  '65 levels': () => withField('labels', nested(65)),
  '2 million levels': () => withField('labels', nested(ROOM / 2)),
  '4 million open brackets': () => filledWith('['),
  '2 million numbers': () => withField('assignee_ids', list('1')),
  'a million objects': () => withField('labels', list('{}')),
  'a million lists': () => withField('labels', list('[]')),
  '300,000 keys': () => execute(manyKeys(300_000)),
  '40,000 keys': () => execute(manyKeys(40_000)),
  'a million objects as text': () => withField('labels', `"${list('{}')}"`),
  '2 million levels as text': () => withField('labels', `"[{},${nested(ROOM / 2)}]"`),
  '20,000 levels as text': () => withField('labels', `"[{},${nested(20_000)}]"`),
  'parameters as text, wide': () => execute(JSON.stringify(`{"labels":${list('{}')}}`)),
  '2 million labels with commas': () => withField('labels', `"${filledWith('a,')}"`),
  'a batch of 2 million': () => list('1'),
  'a batch of 40,000': () => `[${filledWith('1,', 80_000)}1]`,
  'an empty batch': () => '[]',
  'a long tool name': () => toolCall(`{"name":"${filledWith('x')}"}`),
  'a long method': () => `{"jsonrpc":"2.0","id":"x","method":"${filledWith('x')}"}`,
  'cut short': () => execute('{}').slice(0, -9),
  'not JSON': () => 'GET / HTTP/1.1',
  'control characters': () => '\u0000\u0001\ufffd',
  null: () => 'null',
  'no method': () => '{"jsonrpc":"2.0","id":"x"}',
  'an object as id': () => '{"jsonrpc":"2.0","id":{},"method":"tools/list"}',
  'JSON-RPC 1': () => '{"id":"x","method":"tools/list"}',
  'a list as params': () => toolCall('[]'),
  'a number as arguments': () => toolCall('{"name":"gitlab_execute_action","arguments":1}'),
};

export async function messages(run: Run): Promise<void> {
  for (const transport of ['http', 'stdio'] as const) {
    await withRig(run, { transport, heapMiB: HEAP_MIB }, async (rig) => {
      const client = await Client.connect(wireTo(rig), rig.gitlab.token);
      await client.call('issue.create', { project_id: 1, title: 'Warm-up' });
      const before = await rig.vitals();
      const problems: string[] = [];
      let slowest = { name: '', ms: 0 };
      for (const [name, write] of Object.entries(MESSAGES)) {
        const start = await rig.vitals(false);
        const response = await client.wire.send(write(), client.headers).response;
        const { isError, text } = resultOf(response ?? {});
        if (!isError || text.length > 2000 || isUnclear(text)) problems.push(`${name}: ${text}`);
        await timeOrdinaryCalls(client, 1);
        const ms = (await rig.vitals(false)).cpuMs - start.cpuMs;
        if (ms > slowest.ms) slowest = { name, ms };
      }
      run.none(`${transport}: of ${Object.keys(MESSAGES).length} messages, not clearly refused`, problems);
      run.atMost(`most CPU for a refusal and the next call (${slowest.name})`, slowest.ms, 1000, ' ms');
      run.atMost('peak RSS above that at the start', ((await rig.vitals()).peakRss - before.rss) / MiB, 128, ' MiB');
    });
  }
}
