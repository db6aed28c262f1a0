// Two large replies are read or inflated at a time.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { largeTexts } from '../../src/adapters/gitlab/large-texts.js';
import { adapterFor, failureOf } from './setup.js';

const TEXT = 'x'.repeat(2 ** 20);
const server = createServer();
const releases: (() => void)[] = [];

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterEach(async () => {
  while (largeTexts.activeCount > 0) {
    releases.pop()?.();
    await nextTurn();
  }
});
afterAll(() => void server.close().closeAllConnections());

/** As other callers' slow replies would. */
function takeBothTurns() {
  for (let turn = 0; turn < 2; turn++) void largeTexts(() => new Promise<void>((release) => releases.push(release)));
}

async function until(holds) {
  while (!holds()) await nextTurn();
}

async function requested() {
  const { request, cancel } = adapterFor(`http://127.0.0.1:${(server.address() as any).port}`);
  const reply = request();
  const [, response] = await once(server, 'request');
  return { reply, cancel, response: response.setHeader('content-encoding', 'gzip') };
}

it('a reply that is large as sent keeps its turn until it is inflated', async () => {
  const stored = gzipSync(JSON.stringify(TEXT), { level: 0 });
  const { reply, response } = await requested();
  response.write(stored.subarray(0, -1));
  await until(() => largeTexts.activeCount === 1);
  takeBothTurns();
  response.end(stored.subarray(-1));
  expect((await reply).body === TEXT).toBe(true);
}, 5000);

it('a cancel ends the wait for a turn to inflate', async () => {
  takeBothTurns();
  const { reply, response, cancel } = await requested();
  response.end(gzipSync(JSON.stringify(TEXT)));
  await until(() => largeTexts.pendingCount === 1);
  cancel.abort(new Error('Enough.'));
  expect((await failureOf(reply)).message).toBe('Enough.');
}, 5000);
