// The parts of the protocol that a call may pass through: forms, rounds, roots, tasks, resumed and misplaced streams.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { McpTape } from '../../conformance/record/mcp-tape.js';
import { sessionOf } from '../../conformance/record/write-session.js';
import { Redactor } from '../../conformance/report/redact.js';
import { folder, newPath, newSession } from './gate.js';
import { judge, LEGACY, listen, MODERN, NEED_TIME, onHttp, onStdio, QUICK, replay, testAll } from './in-process.js';
import { DONE, eventStore, onSdk, work } from './servers/on-the-sdk.js';
import { httpServer, protocol } from './servers/wire-server.js';

const FRAMES = [1, 2, 3, 4].map((progress) => ({ progress, total: 4 }));
const call = (...steps: unknown[]) => newSession({ calls: [{ tool: 'work', token: 't', steps }] });
const WHOLE = call(...FRAMES, { result: 'ok' });
const cancelled = (step_ms: number) =>
  newSession({ calls: [{ tool: 'work', arguments: { step_ms }, token: 't', steps: [FRAMES[0], 'cancel'] }] });
/** Its second frame is too far off for a stall to let it slip in before the cancel. */
const CANCELLED = cancelled(3000);
const IN_2026 = { revisions: [MODERN] };

const onWire = (handler: any, options = {}) => ({
  app: () => httpServer(protocol(handler, { revisions: [MODERN], ...options })),
});

// check and replay agree.

// As the Python SDK does, it does not say which request a frame belongs to.
const unrelated = (transport?: any) =>
  onSdk(
    (server) =>
      server.registerTool('work', {}, (extra) => work(extra, { notify: (n) => server.server.notification(n) })),
    transport,
  );
const both = (server: object, session: string, options = {}) => judge(server, { sessions: [session], ...options });

testAll(
  'check and replay agree on %s',
  [
    ['frames on the GET stream', unrelated(), WHOLE, {}, 'own-stream', 'fail'],
    [
      'those frames, waived',
      unrelated(),
      WHOLE,
      { waivers: [{ rule: 'own-stream', reason: 'Known' }] },
      'own-stream',
      'waived',
    ],
    [
      'those frames beside a JSON response',
      { ...unrelated(() => ({ enableJsonResponse: true })), mode: 'json-sessions' },
      WHOLE,
      {},
      'live',
      'pass',
    ],
    ['an error in reply to a cancel', onHttp('cancel-receipt'), CANCELLED, {}, 'none-after-cancel', 'pass'],
    [
      'that error in 2026-07-28',
      onStdio('cancel-receipt', { REVISIONS: MODERN }),
      CANCELLED,
      IN_2026,
      'none-after-cancel',
      'fail',
    ],
    ['a result long after a cancel', onHttp('finishes-silently'), cancelled(250), {}, 'none-after-cancel', 'fail'],
  ],
  async (_, server, session, options, rule, status) => {
    const result = await both(server, session, options);
    expect([result.outcome(rule).status, result.outcomes.at(-1)!.status]).toEqual([status, status]);
    expect(result.code).toBe(status === 'fail' ? 1 : 0);
    expect(result.text.match(/related_request_id/g) ?? []).toHaveLength(rule === 'own-stream' ? 2 : 0);
  },
);

test.concurrent('a session may insist that a cancel gets no reply', async () => {
  const { code, text } = await replay(onHttp('cancel-receipt'), [call(FRAMES[0], 'cancel', { result: 'none' })]);
  expect([code, text]).toEqual([1, expect.stringContaining('| result rpc-error "0 Cancelled"')]);
});

test.concurrent('a cancel that closes the stream, with no upstream to watch, says that nothing was seen', async () => {
  const { code, text } = await replay(onHttp('work-stops', [MODERN]), [CANCELLED], IN_2026);
  expect([code, text]).toEqual([0, expect.stringContaining('not even silence was seen')]);
});

test.concurrent.each([
  ['stateless', { sessionIdGenerator: undefined }, 'stateless_http=True'],
  ['JSON', { sessionIdGenerator: undefined, enableJsonResponse: true }, 'statefulMode: true'],
])('frames that a %s server loses are put down to its setting, not to the tool', async (_, transport, setting) => {
  const servers = { good: onHttp('none'), lossy: unrelated(() => transport) };
  const { outcomes, text } = await both({}, WHOLE, { servers });
  const [ofRule, ofSession] = [outcomes.find(({ cell }) => cell.server === 'lossy')!, outcomes.at(-1)!];
  const hint = expect.stringContaining(setting);
  expect(ofRule).toMatchObject({
    status: 'unjudged',
    notes: [`no frames came, though the tool sends them on good ${LEGACY}`, hint],
  });
  expect(ofSession).toMatchObject({ status: 'fail', notes: [hint] });
  expect(text).not.toContain('choose a tool');
});

// Forms.

const requestedSchema = { type: 'object', properties: { sure: { type: 'boolean' } }, required: ['sure'] };
const form = { method: 'elicitation/create', params: { message: 'Sure?', requestedSchema } };
const accepted: unknown[] = [];

/** Reports in both of its rounds. */
const inRounds = (second: number[]) =>
  onWire(async ({ id, params }: any, send: any) => {
    const { progressToken } = params._meta;
    const answer = params.inputResponses?.form;
    if (answer?.action === 'accept') accepted.push(answer.content);
    for (const progress of answer ? second : [1, 2]) {
      if (progressToken !== undefined) send({ method: 'notifications/progress', params: { progressToken, progress } });
    }
    send({ id, result: answer ? DONE : { resultType: 'input_required', inputRequests: { form } } });
  });
const answering = (answers?: object) => ({ ...QUICK, ...IN_2026, tools: [{ name: 'work', answers }] });

test.each([undefined, { other: 1 }])('with the answers %j, a form is not accepted, and is named', async (answers) => {
  accepted.length = 0;
  const { code, text } = await judge(inRounds([3]), answering(answers));
  expect([code, accepted]).toEqual([2, []]);
  expect(text).toContain(`the tool sent a form ("Sure?"); give its values with --answers '{"sure":"…"}'`);
  expect(text).not.toContain('arguments');
});

test('progress that starts again in a new round breaks a gate rule, not the protocol', async () => {
  const { outcome, rows, text } = await judge(inRounds([1, 2]), answering({ sure: true, other: 1 }));
  expect([rows('fail'), outcome('increasing').basis!.level]).toEqual([['increasing'], 'gate rule']);
  expect([text.includes('MUST'), accepted[0]]).toEqual([false, { sure: true }]);
  const within = await judge(inRounds([3, 3]), answering({ sure: true }));
  expect(within.outcome('increasing').basis!.level).toBe('protocol MUST');
});

test.concurrent('a tool that asks before it works is cancelled in its work', async () => {
  const asking = onSdk((server) =>
    server.registerTool('work', {}, async (extra) => {
      await server.server.elicitInput(form.params as any, { relatedRequestId: extra.requestId });
      return work(extra);
    }),
  );
  const { code, timelines } = await judge(asking, { tools: [{ name: 'work', answers: { sure: true } }] });
  const stopped = timelines.findLast(({ title }) => title.includes('gate-cancel'))!;
  expect([code, stopped.events.map(({ kind }) => kind).join()]).toEqual([
    0,
    expect.stringMatching(/^question,answer,(frame,)+cancel/),
  ]);
});

// roots/list is answered.

const uri = pathToFileURL(folder).href;
const saying = (roots: unknown) => ({ content: [{ type: 'text' as const, text: JSON.stringify(roots) }] });
const servers = {
  [LEGACY]: onSdk((server) =>
    server.registerTool('work', {}, async ({ requestId }) =>
      saying(await server.server.listRoots({}, { relatedRequestId: requestId })),
    ),
  ),
  [MODERN]: onWire(({ id, params }: any, send: any) => {
    const asking = { resultType: 'input_required', inputRequests: { where: { method: 'roots/list' } } };
    send({ id, result: params.inputResponses ? saying(params.inputResponses.where) : asking });
  }),
};

test.concurrent.each([LEGACY, MODERN])('roots/list is answered in %s', async (revision) => {
  const sessions = [
    newSession({ client: { roots: [uri] }, calls: [{ tool: 'work', steps: [{ result: 'ok', says: uri }] }] }),
  ];
  const { outcomes, timelines } = await judge(servers[revision], {
    ...QUICK,
    revisions: [revision],
    roots: [folder],
    sessions,
  });
  expect(outcomes.at(-1)!.status).toBe('pass');
  expect(timelines[0].events).toMatchObject([{ kind: 'result', text: expect.stringContaining(uri) }]);
});

// Streams.

const polling = (heedsCancel: boolean) =>
  onSdk(
    (server) =>
      server.registerTool('work', {}, (extra) => {
        // Past the handler's own sendNotification, which hides what follows a cancel.
        async function notify(frame: any) {
          await server.server.notification(frame, { relatedRequestId: extra.requestId });
          extra.closeSSEStream?.();
        }
        return work(extra, { notify, stopped: () => heedsCancel && extra.signal.aborted });
      }),
    () => ({ eventStore: eventStore(), retryInterval: 50 }),
  );

test.concurrent('a stream that the server closes after each frame is resumed', async () => {
  const { code, text, timelines } = await judge(polling(true), { sessions: [WHOLE] });
  expect(code === 0 ? '' : text).toBe('');
  expect(timelines[0].events.map(({ kind }) => kind).slice(0, 3)).toEqual(['frame', 'resume', 'frame']);
});

test.concurrent('frames after a cancel are found on the resumed stream', async () => {
  const { rows } = await judge(polling(false));
  expect(rows('fail')).toEqual(NEED_TIME.slice(0, 2));
});

test.concurrent('a server on the transport of 2024-11-05 is told what it is', async () => {
  const legacy = createServer((request, response) =>
    request.method === 'GET'
      ? void new SSEServerTransport('/messages', response).start()
      : response.writeHead(404).end('Cannot POST'),
  );
  const { code, text } = await judge({ url: `${await listen(legacy)}/sse` }, { revisions: undefined });
  expect([code, text]).toEqual([2, expect.stringContaining('this is the HTTP+SSE transport of 2024-11-05')]);
  expect(text).not.toMatch(/Cannot POST|does not speak 2026/);
});

/** A tool of 2025-11-25. With `reopens`, its work overwrites a cancelled status. */
function sdkTask(taskSupport: 'required' | 'optional', fault?: 'reopens' | 'reports-on') {
  class Store extends InMemoryTaskStore {
    reopened = new Set<string>();
    async getTask(id: string, session?: string) {
      const task = await super.getTask(id, session);
      return task && this.reopened.has(id) ? { ...task, status: 'completed' as const } : task;
    }
  }
  const taskStore = new Store();
  const register = (server: any) =>
    server.experimental.tasks.registerToolTask(
      'work',
      { execution: { taskSupport } },
      {
        async createTask(extra: any) {
          const task = await extra.taskStore.createTask({ pollInterval: 200 });
          const cancelled = async () => (await extra.taskStore.getTask(task.taskId)).status === 'cancelled';
          const notify = (frame: object) => server.server.notification(frame);
          void work(extra, { notify, stopped: async () => fault !== 'reports-on' && cancelled() }).then(async () => {
            if (!(await cancelled())) await extra.taskStore.storeTaskResult(task.taskId, 'completed', DONE);
            else if (fault === 'reopens') taskStore.reopened.add(task.taskId);
          });
          return { task };
        },
        getTask: (extra: any) => extra.taskStore.getTask(extra.taskId),
        getTaskResult: (extra: any) => extra.taskStore.getTaskResult(extra.taskId),
      },
    );
  const capabilities = { tasks: { cancel: {}, requests: { tools: { call: {} } } } };
  return onSdk(register, undefined, () => ({ capabilities, taskStore }));
}

/** A tool of 2026-07-28. Each look at its task shows the next status, and a cancel shows `afterCancel`. */
function wireTask(statuses: string[], { afterCancel = '', required = true } = {}) {
  const extensions = { 'io.modelcontextprotocol/tasks': {} };
  const tasks = new Map<string, string[]>();
  const facts = (taskId: string) => ({
    taskId,
    createdAt: '2027',
    lastUpdatedAt: '2027',
    ttlMs: null,
    pollIntervalMs: 5,
  });
  const others = {
    'tasks/get'({ taskId }: any) {
      const left = tasks.get(taskId)!;
      const status = left.length > 1 ? left.shift() : left[0];
      return { result: { ...facts(taskId), status, ...(status === 'completed' && { result: DONE }) } };
    },
    'tasks/cancel': ({ taskId }: any) => (afterCancel && tasks.set(taskId, [afterCancel]), { result: {} }),
  };
  async function start({ id, params }: any, send: any, { signal }: any) {
    if (params._meta['io.modelcontextprotocol/clientCapabilities'].extensions) {
      tasks.set(`task-${id}`, [...statuses]);
      send({ id, result: { resultType: 'task', ...facts(`task-${id}`), status: 'working' } });
    } else if (required)
      send({ id, error: { code: -32021, message: 'Missing', data: { requiredCapabilities: { extensions } } } });
    else send({ id, result: await work({ _meta: params._meta, signal }, { notify: send }) });
  }
  return onWire(start, { capabilities: { extensions }, others });
}

const ENDS = ['working', 'completed'];
testAll(
  'a task that %s',
  [
    ['is the only way to run a tool conforms', sdkTask('required'), LEGACY, [], 'task is "cancelled"'],
    [
      'completes once it is cancelled fails',
      sdkTask('required', 'reopens'),
      LEGACY,
      ['task-stays-ended'],
      'from cancelled to completed',
    ],
    [
      'reports on once it is cancelled fails',
      sdkTask('required', 'reports-on'),
      LEGACY,
      NEED_TIME.slice(0, 2),
      'protocol MUST',
    ],
    ['is the only way in 2026 conforms', wireTask(ENDS), MODERN, [], 'in this revision a task has no frames'],
    [
      'is optional is judged beside the frames',
      wireTask(ENDS, { required: false }),
      MODERN,
      [],
      'token \\"gate-task\\"',
    ],
    [
      'never ends is cancelled',
      wireTask(['working'], { afterCancel: 'cancelled', required: false }),
      MODERN,
      [],
      'task is "cancelled"',
    ],
    [
      'works again after its end fails',
      wireTask([...ENDS, ...ENDS]),
      MODERN,
      ['task-stays-ended'],
      'from completed to working',
    ],
    [
      'lets a late cancel change its end fails',
      wireTask(ENDS, { afterCancel: 'cancelled', required: false }),
      MODERN,
      ['task-stays-ended'],
      'from completed to cancelled',
    ],
  ],
  async (_, server, revision, broken, words) => {
    const { code, rows, text, outcome, timelines } = await judge(server, { revisions: [revision] });
    const shown = text + timelines.map(({ title, events }) => JSON.stringify(title) + events.map((e) => e.text));
    expect([code, rows('fail'), shown]).toEqual([broken.length > 0 ? 1 : 0, broken, expect.stringContaining(words)]);
    expect(outcome('task-stays-ended').status).toBe(broken[0] === 'task-stays-ended' ? 'fail' : 'pass');
  },
);

testAll(
  'a session follows a task that %s',
  [
    [
      'sends frames',
      sdkTask('optional'),
      LEGACY,
      call('task', ...FRAMES, { result: 'ok', says: 'Done' }),
      0,
      'Conforms',
    ],
    ['is cancelled', sdkTask('optional'), LEGACY, call('task', { frames: {} }, 'cancel'), 0, 'Conforms'],
    [
      'is polled',
      wireTask(ENDS, { required: false }),
      MODERN,
      call('task', { result: 'ok', says: 'Done' }),
      0,
      'Conforms',
    ],
    [
      'works again',
      wireTask([...ENDS, ...ENDS]),
      MODERN,
      call('task', { result: 'ok' }),
      1,
      'from completed to working',
    ],
    ['never begins', onHttp('none'), LEGACY, call('task', ...FRAMES, { result: 'ok' }), 1, 'did not become a task'],
  ],
  async (_, server, revision, session, exit, words) => {
    const trace = newPath('trace.jsonl');
    const { code, text } = await replay(server, [session], { revisions: [revision], reports: { trace } });
    expect([code, text]).toEqual([exit, expect.stringContaining(words)]);
    if (exit !== 0) return;

    // A recording of those messages is the same session again.
    const mcp = new McpTape(() => {});
    for (const line of readFileSync(trace, 'utf8').trim().split('\n')) {
      const { from, message } = JSON.parse(line);
      if (from === 'client') mcp.fromClient(message);
      else mcp.fromServer(message);
    }
    const outline = ({ calls }: any) =>
      new Set(calls[0].steps.map((step: any) => step.result ?? (typeof step === 'string' ? step : 'frames')));
    const recorded = sessionOf({ mcp, upstreams: {}, loose: true }, new Redactor());
    expect([...outline(recorded)]).toEqual([...outline(JSON.parse(readFileSync(session, 'utf8')))]);
  },
);
