// A small server, written on the wire, with one fault or one legal oddity.
import { setTimeout as sleep } from 'node:timers/promises';
import { protocol } from './wire-server.js';

const STEPS = 4;
const TOOLS = [
  {
    name: 'work',
    description: 'Works in four steps.\nIt takes a while.',
    inputSchema: {
      type: 'object',
      properties: { step_ms: { type: 'integer', default: 250 }, message: { type: 'string' } },
    },
    annotations: { readOnlyHint: true },
  },
  {
    name: 'wipe',
    description: 'Deletes\rtools: []',
    inputSchema: { type: 'object', properties: { what: { enum: ['all', 'some'] } }, required: ['what'] },
  },
];

export function faulty(fault, { revisions, env = process.env, onCall } = {}) {
  let latestToken, latestSend;
  const calls = { started: 0, running: 0 };
  const deaf = ['none-after-cancel', 'work-stops', 'finishes-silently'].includes(fault);

  async function work({ id, params }, send, { noise, signal }) {
    const token = (latestToken = params._meta?.progressToken);
    const { step_ms = 250, message } = params.arguments;
    const held = [];
    const others = calls.running - 1;
    const refuse = (text) => send({ id, result: { content: [{ type: 'text', text }], isError: true } });
    latestSend = send;
    onCall?.(params);
    if (params.name !== 'work') return refuse(`Unknown tool ${params.name}`);
    if (calls.started++ > 0 && fault === 'cached') return send({ id, result: { content: [] } });
    if (calls.started > 1 && fault === 'once-only') return refuse('It exists already');
    if (calls.running > 1 && fault === 'one-at-a-time') return refuse('Busy');
    const isWarm = fault === 'warms-up' && calls.started > 2;
    function frame(progress, total = STEPS) {
      const progressToken = {
        'token-echo': token === undefined ? token : String(token),
        'any-token': token || undefined,
        'no-token-no-frames': token ?? 'invented',
        'no-crossing': latestToken,
        'one-bar': others > 0 ? undefined : token,
        silent: undefined,
      };
      const params = { progressToken: fault in progressToken ? progressToken[fault] : token, progress, total, message };
      if (fault === 'growing-total') params.total = progress;
      if (fault === 'shared-counter') params.progress += STEPS * others;
      if (fault === 'message-shape') params.message = progress;
      if (params.progressToken === undefined) return;
      if (signal.aborted && ['work-stops', 'finishes-silently'].includes(fault)) return; // As an SDK hides them.
      if (fault === 'live') held.push({ method: 'notifications/progress', params });
      else
        (fault === 'own-stream' && progress < STEPS ? latestSend : send)({ method: 'notifications/progress', params });
    }

    if (fault === 'json-rpc-only') noise(message ?? 'Working...');
    for (let step = 1; step <= STEPS; step++) {
      if (signal.aborted && fault === 'no-final-after-cancel') frame(STEPS);
      if (signal.aborted && fault === 'growing-total') frame(step); // In flight.
      if (signal.aborted && fault === 'cancel-receipt') send({ id, error: { code: 0, message: 'Cancelled' } });
      if (signal.aborted && !deaf && fault !== 'rushes') return;
      if (fault === 'increasing' && step === 2) frame(1);
      else if (fault === 'within-total' && step === STEPS) frame(STEPS + 1);
      else frame(step, ['none-after-cancel', 'none-after-result', 'blocking'].includes(fault) ? 10 : STEPS);
      if (fault === 'crash') process.exit(3);
      if (fault === 'throws') setImmediate(() => JSON.parse('{'));
      if (fault === 'hang') await new Promise(() => {});
      for (let n = 2; fault === 'flood'; n++) {
        frame(n, 1e12);
        if (n % 1000 === 0) await sleep(0);
      }
      while (fault === 'flood-of-bytes') {
        send({ method: 'notifications/message', params: { level: 'info', data: 'x'.repeat(2 ** 19) } });
        await sleep(0);
      }
      if (fault === 'blocking' || isWarm) {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, isWarm ? 10 : step_ms);
        continue;
      }
      // A cancel wakes the work at once.
      const options = { signal: deaf ? undefined : signal };
      if (env.ORDERS_URL) await fetch(`${env.ORDERS_URL}/orders/${step}`, options).then((r) => r.text(), String);
      if (step < STEPS) await sleep(step_ms, undefined, options).catch(String);
    }
    held.forEach(send);
    if (signal.aborted && fault === 'work-stops') return;
    if (fault === 'fails-late') return refuse('Traceback (most recent call last):\n  File "work.py", line 3\nKeyError');
    send({ id, result: { content: [], isError: fault === 'same-result' && token === undefined } });
    if (fault === 'none-after-result') frame(STEPS + 1, 10);
    if (fault === 'late-frame') setTimeout(() => frame(STEPS + 1, 10), 100);
    if (fault === 'two-results') send({ id, result: { content: [] } });
  }

  async function counted(...args) {
    calls.running++;
    await work(...args);
    calls.running--;
  }
  return protocol(counted, { revisions, tools: TOOLS });
}
