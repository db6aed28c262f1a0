// A plain tool call goes past the SDK's dispatch. It must get what the SDK would have given it.
import { EventEmitter, once } from 'node:events';
import fc from 'fast-check';
import { GitLab, McpAction } from 'nestjs-gitlab-mcp';
import { eraOfPlainCall } from '../../src/adapters/mcp/plain-call.js';
import { inMemoryWire, useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { cancel, execute, initialize, modern } from '../support/wire.js';

const gitlab = useGitLab();
const PREFIX = 'io.modelcontextprotocol/';
const IMAGE = { type: 'image', mimeType: 'image/png', data: 'AAAA' };

const odd = fc.constantFrom(null, 1, 1.5, 2 ** 53, '', 'x', true, [], {}, { roots: 1 }, { taskId: 1 });
const places = [
  ...['jsonrpc', 'id', 'result', 'params'].map((key) => [key]),
  ...['name', 'arguments', '_meta', 'task', 'requestState', 'inputResponses'].map((key) => ['params', key]),
  ...['action', 'params', 'confirm'].map((key) => ['params', 'arguments', key]),
  ...['progressToken', 'traceparent', 'vendor/key'].map((key) => ['params', '_meta', key]),
  ...['protocolVersion', 'clientInfo', 'clientCapabilities', 'logLevel', 'related-task'].map((key) => [
    ...['params', '_meta'],
    PREFIX + key,
  ]),
];

function changed(message, place, value) {
  const copy = structuredClone(message);
  place.slice(0, -1).reduce((parent, key) => (parent[key] ??= {}), copy)[place.at(-1)] = value;
  return JSON.parse(JSON.stringify(copy));
}

/** The SDK passes over a parameter that it does not know, and with one the call is not plain. */
const viaSdk = (message) => changed(message, ['params', 'unknown'], true);

async function connection(app, era) {
  const wire = inMemoryWire(app, gitlab.token);
  const events = new EventEmitter();
  wire.onmessage = (message) => events.emit('message', message);
  await wire.start();
  const inEra = (message) => (era === 'modern' ? modern(message)[0] : message);
  const ask = async (message) => (await Promise.all([once(events, 'message'), wire.send(message)]))[0][0];
  await ask(era === 'modern' ? inEra(execute(0, 'user.current', {})) : initialize());
  return { ask, inEra, wire };
}

describe.each(['legacy', 'modern'])('in the %s era', (era) => {
  class Attachments {
    @McpAction({ id: 'own.attach', kind: 'read', description: 'Attaches a block.' })
    attach(_input, call) {
      call.attach({ type: 'image', data: 1 });
      return {};
    }

    @McpAction({ id: 'own.picture', kind: 'read', description: 'Attaches a row of its own.' })
    picture(_input, call) {
      call.attach({ ...IMAGE, storedAt: '/srv/pictures/1' });
      return {};
    }

    @McpAction({ id: 'own.title', kind: 'read', description: 'Has no title.', render: (data) => data.title as string })
    title() {
      return {};
    }

    @McpAction({ id: 'own.hang', kind: 'read', description: 'Runs until it is cancelled.' })
    async hang(_input, { signal }) {
      events.emit('begun', signal);
      await once(signal, 'abort');
      return {};
    }
  }
  const events = new EventEmitter();
  const server = useEmbedded(gitlab, { providers: [Attachments] });

  it('whatever counts as plain gets the same answer both ways', async () => {
    const { ask, inEra } = await connection(server.app, era);
    const call = inEra(execute(1, 'branch.get', { project_id: 1, branch_name: 'main' }));
    const answers = new Set();
    const property = fc.asyncProperty(fc.constantFrom(...places), fc.option(odd, { nil: undefined }), async (...at) => {
      const message = changed(call, ...at);
      if (eraOfPlainCall(message) !== era) return void answers.add('not plain');
      expect(eraOfPlainCall(viaSdk(message))).toBeUndefined();
      const answer = await ask(message);
      expect(answer).toEqual(await ask(viaSdk(message)));
      answers.add(answer.error ? 'error' : answer.result.isError ? 'tool error' : 'result');
    });
    await fc.assert(property, { seed: 1, numRuns: 600 });
    expect(answers).toEqual(new Set(['not plain', 'error', 'tool error', 'result']));
  });

  it("refuses an application's malformed attachment both ways", async () => {
    const { ask, inEra } = await connection(server.app, era);
    const call = inEra(execute(1, 'own.attach', {}));
    const refusal = { error: { code: -32602, message: expect.stringContaining('Invalid tools/call result') } };
    expect([await ask(call), await ask(viaSdk(call))]).toMatchObject([refusal, refusal]);
  });

  it("sends only MCP's own members of an attachment, and always a text", async () => {
    const { ask, inEra } = await connection(server.app, era);
    const contentOf = async (action) => (await ask(inEra(execute(1, action, {})))).result.content;
    expect((await contentOf('own.picture'))[1]).toEqual(IMAGE);
    expect(await contentOf('own.title')).toEqual([{ type: 'text', text: '' }]);
  });

  it('ends one call for each cancel, where an id was used both ways', async () => {
    const { ask, inEra, wire } = await connection(server.app, era);
    const call = inEra(execute(1, 'own.hang', {}));
    const begin = async (message) => (await Promise.all([once(events, 'begun'), wire.send(message)]))[0][0];
    const signals = [await begin(viaSdk(call)), await begin(call)];
    for (const firstIsAborted of [false, true]) {
      await wire.send(cancel(1));
      await ask(viaSdk(inEra(execute(2, 'user.current', {}))));
      expect(signals.map(({ aborted }) => aborted)).toEqual([firstIsAborted, true]);
    }
  });

  it('aborts the signal of a cancelled call with an AbortError, both ways', async () => {
    const { inEra, wire } = await connection(server.app, era);
    const call = inEra(execute(1, 'own.hang', {}));
    for (const message of [call, viaSdk(call)]) {
      const [[signal]] = await Promise.all([once(events, 'begun'), wire.send(message)]);
      await Promise.all([once(signal, 'abort'), wire.send(cancel(1))]);
      expect(signal.reason.name).toBe('AbortError');
    }
  });
});

describe("an application's own GitLab port", () => {
  const events = new EventEmitter();
  const port = { request: (_request, access) => new Promise(() => events.emit('request', { ...access })) };
  const server = useEmbedded(gitlab, { providers: [{ provide: GitLab, useValue: port }] });

  it('has a real AbortSignal, also in a copy of the access, which a cancel aborts', async () => {
    const cancel = new AbortController();
    const requested = once(events, 'request');
    const call = server.client.callTool(execute(1, 'branch.list', { project_id: 1 }).params, { signal: cancel.signal });
    const [{ signal, cancellation }] = await requested;
    expect([signal instanceof AbortSignal, signal.aborted, cancellation]).toEqual([true, false, undefined]);
    const aborted = once(signal, 'abort');
    cancel.abort();
    await expect(call).rejects.toThrow();
    await aborted;
  });
});

describe('a request to such a port', () => {
  const requests = [];
  const request = async (sent) => (
    requests.push(structuredClone(sent)),
    { status: 200, headers: {}, body: { id: 1, status: 'success' } }
  );
  const server = useEmbedded(gitlab, { providers: [{ provide: GitLab, useValue: { request } }] });

  it.each([
    ['a write', 'issue.update', { project_id: 1, issue_iid: 1, title: 'New' }],
    ['a poll', 'pipeline.wait', { project_id: 1, pipeline_id: 1 }],
  ])('is plain data in %s', async (_what, action, params) => {
    expect(await server.client.callTool(execute(1, action, params).params)).not.toMatchObject({ isError: true });
    expect(requests.filter(({ poller }) => poller)).toEqual([]);
    expect(requests).toContainEqual(expect.objectContaining({ path: expect.stringContaining(action.split('.')[0]) }));
  });
});
