/** The servers that a command line names. Their values are not parsed by commander, whose errors would repeat them. */
import type { Command } from 'commander';
import { distinct } from '../common/lists.js';
import { httpHeaders, httpUrl } from '../server/address.js';
import { parseCommand } from '../server/command-line.js';
import type { Server, Target, Upstream } from '../server/server.js';
import { type Mode, MODE_NAMES, transportOf } from '../session/modes.js';
import { portNumber, repeated } from './options.js';

const dashes = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length;
export const ownArguments = process.argv.slice(0, dashes);
const serverCommand = process.argv.slice(dashes + 1);
export const hasServerCommand = serverCommand.length > 0;

export interface ServerFlags {
  url?: string[];
  header?: string[];
  launch?: string[];
  path?: string;
  upstream?: string[];
  upstreamPort?: string[];
  gitlabPort?: number;
  filesDir?: string;
}

export const withServer = (command: Command): Command =>
  command
    .option('--url <url>', 'a server on Streamable HTTP; for stdio, give its command after --', repeated)
    .option('--header <line>', 'an HTTP header, as "Name: value"', repeated);

export const withLaunch = (command: Command): Command =>
  withServer(command)
    .option('--launch <[name=]command>', 'a command that serves HTTP on {port}; the name may be a mode', repeated)
    .option('--path <path>', 'with --launch: the path of the endpoint (default: /mcp)');

export const withUpstreamPort = (command: Command): Command =>
  command.option(
    '--upstream-port <variable=port>',
    'with --url: the port of 127.0.0.1 that the variable points at',
    repeated,
  );

export const withUpstream = (command: Command, use: string): Command =>
  withUpstreamPort(
    command.option('--upstream <variable=url>', `${use}: the variable for its URL, and the real URL`, repeated),
  );

export const withGitLabPort = (command: Command): Command =>
  command.option(
    '--gitlab-port <port>',
    'with --url: the port of 127.0.0.1 where the server expects GitLab',
    portNumber,
  );

function pairs(lines: string[] = [], usage: string): Map<string, string> {
  const split = lines.map((line) => /^([A-Za-z_]\w*)=(.+)$/s.exec(line)?.slice(1) as [string, string] | undefined);
  if (split.includes(undefined)) throw new Error(usage);
  return new Map(split as [string, string][]);
}

function upstreamsOf(flags: ServerFlags, running: boolean): Upstream[] {
  const urls = pairs(flags.upstream, '--upstream takes VARIABLE=URL, such as ORDERS_URL=https://orders.example.com');
  const ports = pairs(flags.upstreamPort, '--upstream-port takes VARIABLE=PORT');
  return [...new Set([...urls.keys(), ...ports.keys()])].map((variable) => {
    const [url, port] = [urls.get(variable), ports.get(variable)];
    if (running && !port)
      throw new Error(
        `with --url, add --upstream-port ${variable}=PORT, and point that variable at the port on 127.0.0.1`,
      );
    return {
      variable,
      url: url ? httpUrl(url, '--upstream') : undefined,
      port: running ? portNumber(port ?? '') : undefined,
    };
  });
}

/** The value of `--launch`: `[name=]command`. */
export function parseLaunch(line: string): { name?: string; command: string } {
  const [, name, command = ''] = /^(?:([a-z][\w-]*)=)?(.*)$/s.exec(line) ?? [];
  return { name, command };
}

/** `httpMode` is that of an HTTP server whose own is not given. */
export function serversOf(flags: ServerFlags, httpMode: Mode = 'sse-stateless'): Server[] {
  const lines = (flags.header ?? []).map((line) => line.split(/:(.*)/s));
  const headers = httpHeaders(lines, '--header takes "Name: value", on one line');
  const { gitlabPort, filesDir, path } = flags;
  const server = (target: Target, mode: Mode, name?: string): Server => {
    return { name, target, mode, headers, gitlabPort, filesDir, upstreams: upstreamsOf(flags, 'url' in target) };
  };
  const servers = [
    ...(hasServerCommand ? [server({ argv: serverCommand }, 'stdio')] : []),
    ...(flags.url ?? []).map((url) => server({ url: httpUrl(url, '--url') }, httpMode)),
    ...(flags.launch ?? []).map((line) => {
      const { name, command } = parseLaunch(line);
      const mode = MODE_NAMES.find((each) => each === name) ?? httpMode;
      return server({ ...parseCommand(command), path }, mode, name);
    }),
  ];
  // Two servers without a name would share a column.
  const kinds = servers.map(({ name, mode }) => name ?? transportOf(mode));
  return distinct(kinds).map((name, i) => ({ ...(servers[i] as Server), ...(name !== kinds[i] && { name }) }));
}

export function requiredServersOf(flags: ServerFlags): Server[] {
  const servers = serversOf(flags);
  if (servers.length === 0)
    throw new Error('name one server or more: --url URL, --launch COMMAND, or -- COMMAND ARGS…');
  return servers;
}
