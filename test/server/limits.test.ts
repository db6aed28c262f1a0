import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { SystemClock } from '../../src/adapters/clock/system-clock.js';
import { Budget } from '../../src/adapters/mcp/load/budget.js';
import { LineTransport } from '../../src/adapters/mcp/stdio/line-transport.js';
import { holdsMoreValuesThan } from '../../src/core/common/json.js';
import { useGitLab, useServer, writes } from '../support/server.js';
import { inbox, rpc } from '../support/wire.js';

const list = (item: string, count: number) => `[${new Array(count).fill(item).join()}]`;

describe('with a 64 MiB heap', () => {
  const gitlab = useGitLab();
  const server = useServer(gitlab, { env: { NODE_OPTIONS: '--max-old-space-size=64' } });

  it('refuses a message of a million tiny values', async () => {
    const call = server.call('issue.create', { project_id: 1, title: 'a', labels: new Array(1_300_000).fill({}) });
    await expect(call).rejects.toThrow('The message holds more than 50000 values.');
  });

  it.each([
    ['JSON', list('{}', 1_300_000), 'labels holds more than 50000 values.'],
    ['a list with commas', 'a,'.repeat(2_000_000), 'labels holds more than 50000 values.'],
    ['deep JSON', `[{},${'['.repeat(20_000)}${']'.repeat(20_000)}]`, 'labels nests more than 64 levels deep.'],
  ])('holds %s inside a text to the limits of a message', async (_name, labels, refusal) => {
    expect((await server.call('issue.create', { project_id: 1, title: 'a', labels })).text).toContain(refusal);
    expect(writes(gitlab)).toEqual([]);
  });

  it('refuses a reply of millions of tiny values', async () => {
    gitlab.on('GET', '/projects/1/repository/branches', { text: list('{}', 3_000_000) });
    expect((await server.call('branch.list', { project_id: 1 })).text).toContain('the limit of 2000000 values');
  });
});

it('counts the values of JSON text, and none inside its strings', () => {
  const text = fc.string({ unit: fc.constantFrom(...'\\",[{a') });
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (items) => {
      expect(holdsMoreValuesThan(JSON.stringify(items), items.length)).toBe(false);
      expect(holdsMoreValuesThan(JSON.stringify(items), items.length - 1)).toBe(true);
    }),
    { seed: 1 },
  );
});

describe('stdio', () => {
  async function started() {
    const [input, output] = [new PassThrough(), new PassThrough()];
    const transport = new LineTransport(input, output, 2 ** 22, new Budget({} as any, new SystemClock()));
    await transport.start();
    return { input, output, transport };
  }

  it.each([0, 101])('answers a batch of %i with one error', async (size) => {
    const { input, output } = await started();
    const received = inbox(output);
    input.write(`${list('1', size)}\n${JSON.stringify({ id: 'last', method: 'ping' })}\n`);
    await received.next(({ id }) => id === 'last');
    expect(received.messages.slice(0, -1)).toMatchObject([{ error: { message: expect.stringContaining('batch') } }]);
  });

  it('takes no requests from a client that is far behind, until it reads again', async () => {
    const { input, output, transport } = await started();
    const delivered = [];
    const arrival = new Promise((resolve) => (transport.onmessage = (message) => resolve(delivered.push(message))));
    for (const id of [1, 2]) void transport.send({ jsonrpc: '2.0', id, result: { text: 'x'.repeat(5_000_000) } });
    input.write(`${JSON.stringify(rpc(3, 'ping'))}\n`);
    await new Promise(setImmediate);
    expect(delivered).toEqual([]);
    output.resume();
    await arrival;
    expect(delivered).toMatchObject([{ id: 3 }]);
  });
});
