/** Turns a config into a plan. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseFile } from '../files/parse.js';
import { type Plan, planOf } from '../run/plan.js';
import { httpHeaders, httpUrl } from '../server/address.js';
import { parseCommand } from '../server/command-line.js';
import type { Server, Target, Upstream } from '../server/server.js';
import { loadSessions } from '../session/load.js';
import { CONFIG_VERSION, configSchema, labelsOf } from './schema.js';
import type { Config, HttpBasics, ServerConfig } from './types.js';

/** Fills in each `${NAME}` from the environment. CI gives an empty value for a secret that it lacks, so that is missing too. */
function expand(text: string, where: string, secrets?: string[]): string {
  return text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const value = process.env[name];
    if (!value) throw new Error(`${where}: the variable ${name} is not set`);
    secrets?.push(value);
    return value;
  });
}

/** What every kind of server has, around its target. */
export function serverWithTarget(name: string, config: HttpBasics, target: Target): Server {
  const where = `servers.${name}`;
  const secrets: string[] = [];
  const headers = Object.entries(config.headers ?? {}).map(([key, value]) => [
    key,
    expand(value, `${where}.headers`, secrets),
  ]);
  const upstreams = Object.entries(config.upstreams ?? {}).map(([variable, given]): Upstream => {
    const { url, port } = typeof given === 'string' ? { url: given, port: undefined } : given;
    const place = `${where}.upstreams.${variable}`;
    if ('url' in target && !port) throw new Error(`${place}: for a running server, give the port that it calls`);
    return { variable, port, url: url ? httpUrl(expand(url, place), place) : undefined };
  });
  const mistake = `${where}.headers: a name or a value cannot stand in an HTTP header`;
  return {
    name,
    target,
    mode: config.mode ?? 'sse-stateless',
    headers: httpHeaders(headers, mistake),
    upstreams,
    secrets,
  };
}

/** Paths start from `folder`. */
export function serverOf(name: string, config: ServerConfig, folder: string): Server {
  const where = `servers.${name}`;
  if ('url' in config) {
    const { url, gitlab_port: gitlabPort, files_dir } = config;
    const server = serverWithTarget(name, config, { url: httpUrl(expand(url, `${where}.url`), `${where}.url`) });
    return {
      ...server,
      written: url.replace(/[?#].*/s, ''),
      gitlabPort,
      filesDir: files_dir && resolve(folder, files_dir),
    };
  }
  const line = 'command' in config ? config.command : config.launch;
  // A variable's value stays one word, whatever it holds.
  const { argv, env } = typeof line === 'string' ? parseCommand(line) : { argv: line, env: {} };
  const variables = Object.entries({ ...config.env, ...env }).map(
    ([key, value]) => [key, expand(String(value), where)] as const,
  );
  const cwd = resolve(folder, config.cwd ?? '');
  if (!existsSync(cwd)) throw new Error(`${where}.cwd: there is no folder ${cwd}`);
  const command = { argv: argv.map((word) => expand(word, where)), env: Object.fromEntries(variables), cwd };
  const written = argv.join(' ');
  if ('command' in config) return { ...serverWithTarget(name, config, command), written, mode: 'stdio' };
  return { ...serverWithTarget(name, config, { ...command, path: config.path }), written };
}

export function planFrom(config: Config<unknown>, servers: Server[], folder: string): Plan {
  const labels = labelsOf(config);
  const sessions = loadSessions((config.sessions ?? []).map((path) => (isAbsolute(path) ? path : join(folder, path))));
  const unknown = config.waivers?.find(({ session }) => session && !sessions.some(({ name }) => name === session));
  if (unknown) throw new Error(`waivers: there is no session named ${unknown.session}`);
  return planOf({
    servers,
    tools: config.tools?.map((tool, i) => ({ ...tool, label: labels[i] as string, arguments: tool.arguments ?? {} })),
    sessions,
    waivers: config.waivers ?? [],
    revisions: config.revisions && [...new Set(config.revisions)],
    surfaces: config.surfaces && [...new Set(config.surfaces)],
    roots: config.roots?.map((root) => pathToFileURL(resolve(folder, root)).href),
    inFlightMs: config.in_flight_ms,
    timeoutMs: config.timeout_seconds && config.timeout_seconds * 1000,
    jobs: config.jobs,
  });
}

export const parseConfig = (source: string, file: string): Config =>
  parseFile(source, file, { name: 'the config', version: CONFIG_VERSION, schema: configSchema });

/** With `only`, just those servers run, and only their variables need be set. */
export function loadPlan(file: string, only?: string[]): Plan {
  if (!existsSync(file))
    throw new Error(`there is no ${file}; \`mcp-progress-gate init\` writes one, and --help lists the commands`);
  const config = parseConfig(readFileSync(file, 'utf8'), file);
  const names = Object.keys(config.servers);
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new Error(`${file} has no server ${unknown}; it has ${names.join(', ')}`);
  const chosen = Object.entries(config.servers).filter(([name]) => only?.includes(name) ?? true);
  const plan = planFrom(
    config,
    chosen.map(([name, server]) => serverOf(name, server, dirname(file))),
    dirname(file),
  );
  // A server that was left out may still need a waiver.
  const mayBeUnused = (server?: string): boolean => !!only && !only.includes(server ?? '');
  return { ...plan, waivers: plan.waivers.map((waiver) => ({ ...waiver, mayBeUnused: mayBeUnused(waiver.server) })) };
}
