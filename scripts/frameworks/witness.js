// A second look at the wire, with none of the gate's code: one whole call, and one that is cancelled at its first frame.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { EventSourceParserStream } from 'eventsource-parser/stream';

const CALL_MS = 2500;
const IN_FLIGHT_MS = 200;
const CLIENT = { name: 'witness', version: '1' };

async function until(ready, what) {
  for (const deadline = Date.now() + 60_000; !(await ready()); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`The witness saw no ${what}.`);
  }
}

function overStdio(child, take) {
  createInterface(child.stdout).on('line', (line) => take(JSON.parse(line), 'stdout'));
  return { send: (message) => child.stdin.write(`${JSON.stringify(message)}\n`) };
}

async function overHttp(url, revision, take) {
  await until(() => fetch(new URL('/', url)).then(Boolean, () => false), 'open port');
  const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
  async function read(response, stream, id) {
    if (response.headers.get('content-type')?.startsWith('text/event-stream')) {
      const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      for await (const { data } of events) if (data) take(JSON.parse(data), stream);
    } else if (id) take({ ...(await response.json()), id }, 'JSON');
  }
  return {
    async send(message) {
      const { id, method, params } = message;
      const routing = revision > '2026' && { 'mcp-method': method, ...(params.name && { 'mcp-name': params.name }) };
      const version = method !== 'initialize' && { 'mcp-protocol-version': revision };
      const request = {
        method: 'POST',
        headers: { ...headers, ...version, ...routing },
        body: JSON.stringify(message),
      };
      const response = await fetch(url, request);
      if (response.headers.has('mcp-session-id')) headers['mcp-session-id'] = response.headers.get('mcp-session-id');
      await read(response, 'own', id);
    },
    async listen() {
      const response = await fetch(url, { headers: { ...headers, 'mcp-protocol-version': revision } });
      await read(response, 'GET');
    },
  };
}

async function observe(wire, revision, log) {
  const modern = revision > '2026';
  const envelope = modern && {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientInfo': CLIENT,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  // A stream breaks when its server is ended.
  const send = (message) => void Promise.resolve(wire.send({ jsonrpc: '2.0', ...message })).catch(() => {});
  const reply = (id) => log.find((message) => message.id === id && !message.method);
  const frames = (token) => log.filter(({ params }) => params?.progressToken === token);
  async function ask(id, method, params, meta) {
    send({ id, method, params: { ...params, _meta: { ...envelope, ...meta } } });
    await until(() => reply(id), `answer to ${method}`);
    return reply(id);
  }

  const hello = { protocolVersion: revision, capabilities: {}, clientInfo: CLIENT };
  const { result } = await (modern ? ask(1, 'server/discover') : ask(1, 'initialize', hello));
  if (!result) return { spoken: false };
  if (!modern) {
    send({ method: 'notifications/initialized', params: {} });
    wire.listen?.().catch(() => {});
    await ask(2, 'ping');
  }
  const call = { name: 'work', arguments: {} };
  const whole = await ask(3, 'tools/call', call, { progressToken: 'whole' });
  const seen = {
    spoken: true,
    frames: frames('whole').length,
    stream: frames('whole')[0]?.stream,
    json: whole.stream === 'JSON',
  };
  // There, a cancel closes the stream, so there is nothing to see.
  if (seen.frames === 0 || (modern && wire.listen)) return seen;

  send({ id: 4, method: 'tools/call', params: { ...call, _meta: { ...envelope, progressToken: 'cancelled' } } });
  await until(() => frames('cancelled')[0], 'frame');
  send({ method: 'notifications/cancelled', params: { requestId: 4 } });
  const cancelledAt = Date.now();
  await sleep(CALL_MS);
  return { ...seen, late: frames('cancelled').filter(({ at }) => at > cancelledAt + IN_FLIGHT_MS).length };
}

/** `argv` holds `{port}` for HTTP. */
export async function witness(argv, revision) {
  const placeholder = createServer().listen(0, '127.0.0.1');
  await once(placeholder, 'listening');
  const { port } = placeholder.address();
  await once(placeholder.close(), 'close');
  const [program, ...args] = argv.map((word) => word.replace('{port}', port));
  const isHttp = argv.includes('{port}');
  const child = spawn(program, args, { stdio: ['pipe', isHttp ? 'ignore' : 'pipe', 'ignore'] });
  const log = [];
  const take = (message, stream) => log.push({ ...message, stream, at: Date.now() });
  try {
    const wire = isHttp ? await overHttp(`http://127.0.0.1:${port}/mcp`, revision, take) : overStdio(child, take);
    return await observe(wire, revision, log);
  } finally {
    child.kill('SIGKILL');
  }
}
