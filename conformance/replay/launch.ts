import { once } from 'node:events';
import { connect } from 'node:net';
import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Mode, Surface } from '../session/modes.js';
import { Breakdown } from '../wire/client.js';
import { freePort } from '../wire/free-port.js';
import { HttpWire } from '../wire/http.js';
import { ServerProcess } from '../wire/process.js';
import { stdioWire } from '../wire/stdio.js';
import type { OpenWire } from '../wire/wire.js';

/** A server that is running already, or the command that starts one. */
export type Target = { url: URL } | { argv: string[] };

export interface Launch {
  target: Target;
  mode: Mode;
  surface: Surface;
  headers: Record<string, string>;
  gitlab: { url: string; token: string };
  /** The folder that the server may read and write. */
  folder: string;
  /** Starts from an environment without the user's own settings for our server. */
  clean: boolean;
  timeoutMs: number;
}

export interface Server {
  /** A new connection. On stdio that is a new process. */
  open(): OpenWire;
  log(): string | undefined;
  stop(): Promise<void>;
}

function environment({ gitlab, surface, folder, clean }: Launch): NodeJS.ProcessEnv {
  const settings = Object.keys(process.env).filter((name) => /^(GITLAB_|AUTOPILOT$)/.test(name));
  // The server also reads a settings file in the home folder.
  const unset = { ...Object.fromEntries(settings.map((name) => [name, undefined])), HOME: folder, USERPROFILE: folder };
  const adding = (name: string, value: string, separator: string): NodeJS.ProcessEnv => ({
    [name]: [value, process.env[name]].filter(Boolean).join(separator),
  });
  return {
    ...(clean && unset),
    GITLAB_URL: gitlab.url,
    GITLAB_TOKEN: gitlab.token,
    GITLAB_MCP_TOOL_SURFACE: surface,
    GITLAB_MCP_RATE_LIMIT_RPS: '0',
    ...adding('GITLAB_MCP_ALLOWED_UPLOAD_DIRS', folder, delimiter),
    ...adding('GITLAB_MCP_ALLOWED_DOWNLOAD_DIRS', folder, delimiter),
    ...adding('NO_PROXY', '127.0.0.1', ','),
    ...adding('no_proxy', ['127.0.0.1', process.env.NO_PROXY].filter(Boolean).join(), ','),
  };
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
    ended ?? 'the server did not start: give its command {port}, or have it print "listening" and its URL',
  );
}

export async function launch(options: Launch): Promise<Server> {
  const { target, mode, surface, gitlab, timeoutMs } = options;
  const named = Object.keys(options.headers).some((name) => ['authorization', 'private-token'].includes(name));
  const headers = named ? options.headers : { authorization: `Bearer ${gitlab.token}`, ...options.headers };
  const http =
    (url: URL): OpenWire =>
    (listener) =>
      new HttpWire(url, headers, listener);
  if ('url' in target) return { open: () => http(target.url), log: () => undefined, stop: () => Promise.resolve() };

  const port = target.argv.some((word) => word.includes('{port}')) ? await freePort() : undefined;
  const argv = target.argv.map((word) => word.replaceAll('{port}', String(port)).replaceAll('{surface}', surface));
  const start = (): ServerProcess => new ServerProcess({ argv, env: environment(options) });
  if (mode === 'stdio') {
    let latest: ServerProcess | undefined;
    return { open: () => stdioWire((latest = start())), log: () => latest?.log, stop: async () => latest?.stop() };
  }
  const server = start();
  const url = await addressOf(server, port, timeoutMs);
  return { open: () => http(url), log: () => server.log, stop: () => server.stop() };
}
