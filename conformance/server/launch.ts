import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../wire/free-port.js';
import { HttpWire } from '../wire/http.js';
import { ServerProcess } from '../wire/process.js';
import { stdioWire } from '../wire/stdio.js';
import { Breakdown, type OpenWire } from '../wire/wire.js';
import type { Server, Variables } from './server.js';

export interface RunningServer {
  /** A new connection. On stdio that is a new process. */
  open(): OpenWire;
  log(): string | undefined;
  stop(): Promise<void>;
}

export interface LaunchOptions {
  /** What the gate tells the server. It goes before the server's own variables. */
  env?: Variables;
  /** Variables of the gate's that the server must not inherit. */
  unset?: string[];
  surface?: string;
  timeoutMs: number;
}

function accepts(port: number, host = '127.0.0.1'): Promise<boolean> {
  const socket = connect(port, host.replace(/^\[|\]$/g, ''));
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** The URL in a line that says "listening", or else /mcp on the port that the command was given. */
async function addressOf(server: ServerProcess, port: number | undefined, timeoutMs: number): Promise<URL> {
  let ended: string | undefined;
  void server.ended.then((how) => (ended = how));
  server.child.stdout.setEncoding('utf8').on('data', (text: string) => server.note(text));
  for (const deadline = Date.now() + timeoutMs; !ended && Date.now() < deadline; await sleep(25)) {
    const lines = server.log.split('\n').slice(0, -1);
    const urls = lines
      .filter((line) => /listening/i.test(line))
      .flatMap((line) => line.match(/https?:\/\/[^\s"']+/g) ?? []);
    const named = urls.filter((each) => URL.canParse(each)).map((each) => new URL(each));
    // A server may listen on other ports too, and may name its own before it has opened it.
    const url = named.find((each) => !port || Number(each.port) === port);
    if (port && !(await accepts(port, url?.hostname))) continue;
    if (url) return url.pathname === '/' ? new URL('/mcp', url) : url;
    if (port) return new URL(`http://127.0.0.1:${port}/mcp`);
  }
  await server.stop();
  throw new Breakdown(
    ended ??
      (port
        ? `the server did not open its port on 127.0.0.1 within ${timeoutMs / 1000} s`
        : 'the server did not start: give its command {port}, or have it print "listening" and its URL'),
  );
}

/** A free port stays free until its server has started, so the system may hand it out twice. */
const reservedPorts = new Set<number>();

async function reservePort(): Promise<number> {
  const port = await freePort();
  if (reservedPorts.has(port)) return reservePort();
  reservedPorts.add(port);
  return port;
}

export async function launch({ target, mode, headers }: Server, options: LaunchOptions): Promise<RunningServer> {
  const { env = {}, unset = [], surface = 'dynamic', timeoutMs } = options;
  const at = (url: URL, stop: () => Promise<void>, log?: () => string): RunningServer => ({
    open: () => (listener) => new HttpWire(url, headers, listener),
    log: () => log?.(),
    stop,
  });
  if ('url' in target) return at(target.url, () => Promise.resolve());
  if ('start' in target) {
    const app = await target.start(env);
    return at(app.url, () => app.stop());
  }

  const variables = Object.entries(target.env ?? {});
  const wantsPort = [...target.argv, ...variables.flat()].some((word) => word?.includes('{port}'));
  const port = wantsPort ? await reservePort() : undefined;
  const fill = (word = ''): string => word.replaceAll('{port}', String(port)).replaceAll('{surface}', surface);
  const start = (): ServerProcess =>
    new ServerProcess({
      argv: target.argv.map(fill),
      cwd: target.cwd,
      env: {
        ...Object.fromEntries(unset.map((name) => [name, undefined])),
        ...Object.fromEntries(variables.map(([name, value]) => [name, fill(value)])),
        ...env,
      },
    });
  if (mode === 'stdio') {
    let latest: ServerProcess | undefined;
    return { open: () => stdioWire((latest = start())), log: () => latest?.log, stop: async () => latest?.stop() };
  }
  const server = start();
  const url = await addressOf(server, port, timeoutMs).finally(() => reservedPorts.delete(port ?? 0));
  return at(
    target.path ? new URL(target.path, url) : url,
    () => server.stop(),
    () => server.log,
  );
}
