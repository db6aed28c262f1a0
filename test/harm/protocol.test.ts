// Where the specification says what a server must do with a request that is odd, late or malformed.
import { launch, launchHttp } from '../support/process.js';
import { useGitLab } from '../support/server.js';
import { cancel, execute, inbox, initialize, modern, rpc, send } from '../support/wire.js';

const gitlab = useGitLab();
const VERSION = 'mcp-protocol-version';
const wait = (id) => execute(id, 'pipeline.wait', { project_id: 1, pipeline_id: 41559, fail_on_error: false });
const holdPoll = () => gitlab.hold('GET', '/projects/1/pipelines/*');
const find = rpc(1, 'tools/call', { name: 'gitlab_find_action', arguments: { query: 'lint CI YAML text', limit: 20 } });
const lint = execute(1, 'template.lint', { project_id: 1, content: 'a: {script: b}' });
const pings = [rpc('a', 'ping'), rpc('b', 'ping')];

function useHttp(...args: string[]) {
  const server: any = {
    post: (body, headers?, token = gitlab.token) => send(server.url, token, body, headers),
    ask: async (body, headers?, token?) => (await (await server.post(body, headers, token)).ended).at(-1),
    session: async (revision?) => ({
      'mcp-session-id': (await server.post(initialize(revision))).headers['mcp-session-id'],
    }),
  };
  beforeAll(async () => void Object.assign(server, await launchHttp(args, { GITLAB_URL: gitlab.url })));
  afterAll(() => server.stop());
  return server;
}

describe.each([
  ['stateless', []],
  ['with sessions', ['--stateless=false']],
])('JSON responses, %s', (_mode, args) => {
  const server = useHttp('--json-response', ...args);

  it.each([
    ['application/json, text/event-stream', 'text/event-stream', []],
    ['application/json', 'application/json', [{ id: 7, error: { code: -32800 } }]],
  ])('a cancelled request that accepts %s gets %s', async (accept, type, messages) => {
    const [session, poll] = [await server.session(), holdPoll()];
    const replying = server.post(wait(7), { ...session, accept });
    await poll.arrived;
    await server.post(cancel(7), session);
    const { status, headers, ended } = await replying;
    expect([status, headers['content-type'], await ended]).toMatchObject([200, type, messages]);
  });

  it('a malformed cancel is ignored', async () => {
    const [session, poll] = [await server.session(), holdPoll()];
    const replying = server.ask(wait(7), session);
    await poll.arrived;
    for (const params of [{ requestId: 7, reason: 5 }, { requestId: [7] }, {}, undefined])
      expect((await server.post({ ...cancel(7), params }, session)).status).toBe(202);
    poll.release();
    expect((await replying).result.structuredContent.final_status).toBe('failed');
  });

  it.each(['GET', 'DELETE'])('%s is held to its version header', async (method) => {
    const session = await server.session();
    const statusWith = async (revision) =>
      (await send(server.url, gitlab.token, undefined, { ...session, [VERSION]: revision }, method)).status;
    expect([await statusWith('1999-01-01'), await statusWith('junk'), await statusWith('2026-07-28')]).toEqual([
      400, 400, 405,
    ]);
    expect((await server.post(rpc(1, 'ping'), session)).status).toBe(200);
  });

  it.each([{}, { ...initialize().params, clientInfo: 1 }])('a failed initialize gets no session', async (params) => {
    const reply = await server.post(rpc(1, 'initialize', params));
    expect([reply.headers['mcp-session-id'], (await reply.ended)[0].error.code]).toEqual([undefined, -32602]);
  });

  it.each(['2024-11-05', '2025-06-18', '2025-11-25'])('%s has no batches', async (revision) => {
    const session = await server.session(revision);
    for (const headers of [session, { ...session, [VERSION]: revision }])
      expect((await server.ask(pings, headers)).error).toEqual({
        code: -32600,
        message: expect.stringContaining(revision),
      });
  });

  it('2025-03-26 has batches, though not with initialize in them', async () => {
    const session = await server.session('2025-03-26');
    expect(await server.ask(pings, session)).toMatchObject([{ id: 'a' }, { id: 'b' }]);
    const refused = await server.post([initialize('2025-03-26'), ...pings], session);
    expect([refused.status, refused.headers['mcp-session-id']]).toEqual([400, undefined]);
  });
});

describe('default HTTP', () => {
  const server = useHttp();
  const encoded = (text) => `=?base64?${text}?=`;
  const NAME = Buffer.from('gitlab_execute_action').toString('base64');
  const [call, headers] = modern(execute(1, 'branch.list', { project_id: 1 }));

  it('takes Mcp-Name in Base64', async () => {
    expect((await server.post(call, { ...headers, 'mcp-name': encoded(NAME) })).status).toBe(200);
  });

  it.each([`${NAME}!`, `${NAME}=`, `${NAME.slice(0, 4)} ${NAME.slice(4)}`])(
    'refuses Mcp-Name encoded as %s',
    async (text) => {
      expect((await server.ask(call, { ...headers, 'mcp-name': encoded(text) })).error.code).toBe(-32020);
    },
  );

  it.each([
    ['\ufffd', encoded('/w==')],
    ['é', 'é'],
  ])('refuses Mcp-Name that is neither ASCII nor UTF-8 in Base64: %s', async (name, sent) => {
    const reply = await fetch(server.url, {
      method: 'POST',
      headers: { ...headers, 'mcp-name': sent, 'content-type': 'application/json', 'private-token': 'any' },
      body: JSON.stringify({ ...call, params: { ...call.params, name } }),
    });
    expect([reply.status, await reply.text()]).toEqual([400, expect.stringContaining('-32020')]);
  });

  it('refuses a cursor that it never gave', async () => {
    const list = rpc(1, 'tools/list', { cursor: 'page-2' });
    for (const request of [[list], modern(list)]) expect((await server.ask(...request)).error.code).toBe(-32602);
    expect((await server.ask(rpc(1, 'tools/list', { cursor: '' }))).result.tools).toHaveLength(3);
  });

  it('lets a web page send trace context', async () => {
    const { headers } = await send(server.url, undefined, undefined, { origin: 'http://localhost:6274' }, 'OPTIONS');
    expect(headers['access-control-allow-headers'].split(', ')).toEqual(
      expect.arrayContaining(['traceparent', 'tracestate', 'baggage']),
    );
  });

  it('tells a read_api token why it cannot lint text, also before any search', async () => {
    const { result } = await server.ask(lint, {}, gitlab.tokens.readOnly);
    expect(result.content[0].text).toMatch(/changes nothing, but GitLab takes it as a POST.*api scope/);
    expect(gitlab.requests.filter(({ method }) => method === 'POST')).toEqual([]);
  });

  it('lists the same tools after a search, which offers only what the scopes cover', async () => {
    const token = 'glpat-never-seen-before';
    gitlab.state.tokens.push({ id: 99, token, user_id: 1, scopes: ['read_api'] });
    const before = await server.ask(rpc(1, 'tools/list'), {}, token);
    const found = (await server.ask(find, {}, token)).result.structuredContent.results.map(({ id }) => id);
    expect(await server.ask(rpc(1, 'tools/list'), {}, token)).toEqual(before);
    expect(found).toContain('template.lint_project');
    expect(found).not.toContain('template.lint');
  });
});

describe('the individual surface', () => {
  const server = useHttp('--tool-surface=individual');
  const toolsOf = async (token?) => (await server.ask(rpc(1, 'tools/list'), {}, token)).result.tools;

  it('offers a read_api token the one POST that GitLab lets it make', async () => {
    const names = (await toolsOf(gitlab.tokens.readOnly)).map(({ name }) => name);
    expect([names.includes('gitlab_render_markdown'), names.includes('gitlab_ci_lint')]).toEqual([true, false]);
  });

  it('has no parameter that Gemini refuses: an object without properties, or with additionalProperties', async () => {
    const faults = (schema, path) => [
      ...(schema.type === 'object' && Object.keys(schema.properties ?? {}).length === 0 ? [path] : []),
      ...('additionalProperties' in schema ? [path] : []),
      ...within(schema, path),
    ];
    const within = ({ properties, items }, path) =>
      Object.entries({ ...properties, ...(items && { items }) }).flatMap(([name, each]) =>
        faults(each, `${path}.${name}`),
      );
    expect((await toolsOf()).flatMap(({ name, inputSchema }) => within(inputSchema, name))).toEqual([]);
  });

  it.each([{ stage: 'test', n: 2 }, '{"stage":"test","n":2}'])('takes inputs as %j', async (inputs) => {
    gitlab.on('POST', '/projects/1/pipeline', { status: 201, json: { id: 1 } });
    await server.ask(
      rpc(1, 'tools/call', { name: 'gitlab_pipeline_create', arguments: { project_id: 1, ref: 'main', inputs } }),
    );
    expect(gitlab.requests.find(({ method }) => method === 'POST').body).toMatchObject({
      inputs: { stage: 'test', n: 2 },
    });
  });
});

it('the demo takes any token over HTTP', async () => {
  const server = await launchHttp(['--demo'], {});
  const branches = async (token) =>
    (await (await send(server.url, token, execute(1, 'branch.list', { project_id: 1 }))).ended)[0].result
      .structuredContent?.branches.length;
  const counts = await Promise.all(['anything', 'two words', undefined].map(branches)).finally(server.stop);
  expect(counts).toEqual([20, 20, 20]);
});

describe('stdio', () => {
  let server;
  afterEach(() => server.stop());

  /** All that the server says to these lines, each sent once the one before it is answered. */
  async function talk(...messages) {
    server = launch([], { GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token });
    const received = inbox(server.child.stdout);
    for (const message of messages) {
      const count = received.messages.length;
      server.child.stdin.write(`${typeof message === 'string' ? message : JSON.stringify(message)}\n`);
      await received.next((each) => each === received.messages[count]);
    }
    return received.messages;
  }
  const [modernList] = modern(rpc(1, 'tools/list'));
  const future = JSON.stringify(modernList).replace('2026-07-28', '2099-01-01');

  it.each([
    ['2026-07-28', modernList],
    ['server/discover', modern(rpc(1, 'server/discover'))[0]],
    ['initialize', initialize()],
  ])('refuses an unknown revision, and a batch, after %s', async (_opening, first) => {
    const [, unknown, batch] = await talk(first, future, pings);
    expect(unknown).toMatchObject({
      id: 1,
      error: { code: -32022, data: { supported: ['2026-07-28'], requested: '2099-01-01' } },
    });
    expect(batch.error).toEqual({ code: -32600, message: expect.stringContaining('has no batches') });
  });

  it('answers a batch of 2025-03-26 with one array, and a malformed cancel with nothing', async () => {
    const malformed = `${JSON.stringify({ ...cancel(1), params: [1] })}\n${JSON.stringify(rpc('last', 'ping'))}`;
    const [, batch, last] = await talk(
      initialize('2025-03-26'),
      [...pings, cancel(9), { id: 'odd', method: 'ping' }],
      malformed,
    );
    expect([batch.map(({ id }) => id), last.id]).toEqual([['a', 'b', 'odd'], 'last']);
  });
});
