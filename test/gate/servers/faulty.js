// A small server of the 2025 era, written on the wire, with one fault or one legal oddity:
// `node faulty.js NAME [--http]`.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const [fault, transport] = process.argv.slice(2);
const STEPS = 4;
const cancelled = new Set();
let latestToken;
const calls = { started: 0, running: 0 };

async function work({ id, params }, send, noise) {
  const token = (latestToken = params._meta?.progressToken);
  const { step_ms = 250, message } = params.arguments;
  const held = [];
  const others = calls.running - 1;
  const refuse = (text) => send({ id, result: { content: [{ type: 'text', text }], isError: true } });
  if (calls.started++ > 0 && fault === 'cached') return send({ id, result: { content: [] } });
  if (calls.started > 1 && fault === 'once-only') return refuse('It exists already');
  if (calls.running > 1 && fault === 'one-at-a-time') return refuse('Busy');
  function frame(progress, total = STEPS) {
    const progressToken = {
      'token-echo': token === undefined ? token : String(token),
      'any-token': token || undefined,
      'no-token-no-frames': token ?? 'invented',
      'no-crossing': latestToken,
      silent: undefined,
    };
    const params = { progressToken: fault in progressToken ? progressToken[fault] : token, progress, total, message };
    if (fault === 'growing-total') params.total = progress;
    if (fault === 'shared-counter') params.progress += STEPS * others;
    if (fault === 'message-shape') params.message = progress;
    if (params.progressToken === undefined) return;
    if (fault === 'live') held.push({ method: 'notifications/progress', params });
    else send({ method: 'notifications/progress', params });
  }

  if (fault === 'json-rpc-only') noise(message ?? 'Working...');
  for (let step = 1; step <= STEPS; step++) {
    if (cancelled.has(id) && fault === 'no-final-after-cancel') frame(STEPS);
    if (cancelled.has(id) && fault === 'growing-total') frame(step); // In flight.
    if (cancelled.has(id) && fault === 'cancel-receipt') send({ id, error: { code: 0, message: 'Cancelled' } });
    if (cancelled.has(id) && fault !== 'none-after-cancel') return;
    if (fault === 'increasing' && step === 2) frame(1);
    else if (fault === 'within-total' && step === STEPS) frame(STEPS + 1);
    else frame(step, ['none-after-cancel', 'none-after-result', 'blocking'].includes(fault) ? 10 : STEPS);
    if (fault === 'crash') process.exit(3);
    if (fault === 'hang') await new Promise(() => {});
    for (let n = 2; fault === 'flood'; n++) {
      frame(n, 1e12);
      if (n % 1000 === 0) await sleep(0);
    }
    if (fault === 'blocking') {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, step_ms);
      continue;
    }
    // A cancel wakes the work at once.
    const until = Date.now() + (step < STEPS ? step_ms : 0);
    while (Date.now() < until && !(cancelled.has(id) && fault !== 'none-after-cancel')) await sleep(5);
  }
  held.forEach(send);
  send({ id, result: { content: [], isError: fault === 'same-result' && token === undefined } });
  if (fault === 'none-after-result') frame(STEPS + 1, 10);
  if (fault === 'late-frame') setTimeout(() => frame(STEPS + 1, 10), 100);
  if (fault === 'two-results') send({ id, result: { content: [] } });
}

async function handle(message, send, noise) {
  const { id, method, params } = message;
  const hello = {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: fault, version: '1' },
  };
  if (method === 'notifications/cancelled') cancelled.add(params.requestId);
  else if (method === 'tools/call') {
    calls.running++;
    await work(message, send, noise);
    calls.running--;
  } else if (method === 'initialize') send({ id, result: hello });
  else if (method === 'ping') send({ id, result: {} });
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
}

const encode = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });

if (process.env.PID_FILE) {
  // As unwilling to end as a server can be, and with a child of the same mind.
  const stubborn = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)';
  const child = spawn(process.execPath, ['-e', stubborn], { stdio: 'inherit' });
  process.on('SIGTERM', () => {});
  appendFileSync(process.env.PID_FILE, `${process.pid}\n${child.pid}\n`);
}

if (transport === '--http') {
  const server = createServer(async (request, response) => {
    if (request.method === 'GET' && fault === 'quiet-get') return; // The headers would come with the first event.
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = JSON.parse(await text(request));
    response.writeHead('id' in message ? 200 : 202, { 'content-type': 'text/event-stream', 'mcp-session-id': 'one' });
    const event = (data) => response.write(`data: ${data}\n\n`);
    await handle(message, (reply) => event(encode(reply)), event);
    response.end();
  });
  server.listen(0, '127.0.0.1', () => console.error(`listening on http://127.0.0.1:${server.address().port}/mcp`));
} else {
  if (fault === 'banner') console.log('Server started');
  if (fault === 'farewell') process.stdin.on('end', () => console.log('Goodbye'));
  const write = (reply) =>
    console.log(fault === 'loose-json' ? `${encode(reply).replace(',', ',\r')}\r` : encode(reply));
  // Not readline, which in Node 24 also ends a line at U+2028.
  let partial = '';
  process.stdin.setEncoding('utf8').on('data', (text) => {
    const lines = (partial + text).split('\n');
    partial = lines.pop();
    for (const line of lines) handle(JSON.parse(line), write, console.log);
  });
}
