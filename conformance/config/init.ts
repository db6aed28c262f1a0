/** Writes a first config file from a server's list of tools. It calls none of them. */
import { existsSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { stringify } from 'yaml';
import { inline } from '../files/rewrite.js';
import { printable } from '../report/escape.js';
import { REDACTED } from '../report/redact.js';
import { DEFAULT_REVISIONS } from '../run/plan.js';
import { launch } from '../server/launch.js';
import { redactorFor } from '../server/secrets.js';
import type { Server } from '../server/server.js';
import { transportOf } from '../session/modes.js';
import { Client } from '../wire/client.js';
import { listTools } from '../wire/handshake.js';
import { type Json, objectOf } from '../wire/messages.js';
import { UnspokenRevision } from '../wire/wire.js';
import { sampleArguments } from './sample-arguments.js';
import { CONFIG_VERSION } from './schema.js';

export interface InitOptions {
  out: string;
  force: boolean;
  servers: Server[];
  /** The tools to switch on. */
  chosen: string[];
  /** The config's JSON Schema, for editors. */
  schemaFile: string;
  timeoutMs: number;
}

const DESCRIPTION_CHARACTERS = 100;

async function toolsOf(server: Server, timeoutMs: number): Promise<Json[]> {
  const running = await launch(server, { timeoutMs });
  try {
    for (const revision of DEFAULT_REVISIONS) {
      const client = new Client(running.open(), {
        revision,
        timeoutMs,
        anyRevision: true,
        elicitation: true,
        getStream: false,
      });
      try {
        await client.connect();
        return await listTools(client);
      } catch (error) {
        if (!(error instanceof UnspokenRevision)) throw error;
      } finally {
        await client.close();
      }
    }
    throw new Error(`the server speaks neither ${DEFAULT_REVISIONS.join(' nor ')}`);
  } finally {
    await running.stop();
  }
}

function toolLines({ name, description, inputSchema, annotations }: Json, on: boolean): string[] {
  const safety = objectOf(annotations).readOnlyHint ? 'Read-only.' : 'May change things.';
  const gist =
    typeof description === 'string' ? description.trim().split('\n')[0]?.slice(0, DESCRIPTION_CHARACTERS) : '';
  const entry = [`- name: ${inline(name)}`, `  arguments: ${inline(sampleArguments(objectOf(inputSchema)))}`];
  return ['', `  ## ${safety} ${gist}`.trimEnd(), ...entry.map((line) => (on ? `  ${line}` : `  # ${line}`))].map(
    printable,
  );
}

/** No credential is written: each gives way to a variable, whose name goes into `variables`. */
function serverEntry(server: Server, folder: string, variables: Set<string>): Json {
  const { target, mode } = server;
  const variable = (name: string): string => (variables.add(name), `\${${name}}`);
  const redactor = redactorFor([server]);
  const hidden = (text = ''): string => redactor.text(text).replaceAll(REDACTED, () => variable('MCP_SECRET'));
  const headers = Object.entries(server.headers).map(([name, value]) => {
    const scheme = /^(Bearer|Basic) /i.exec(value)?.[0] ?? '';
    return [name, scheme + variable(scheme ? 'MCP_TOKEN' : `MCP_${name.toUpperCase().replace(/\W/g, '_')}`)] as const;
  });
  const http = headers.length > 0 && mode !== 'stdio' && { headers: Object.fromEntries(headers) };
  if (!('argv' in target)) return { url: 'url' in target && hidden(target.url.href), ...http };
  const words = target.argv.map(hidden);
  const env = Object.entries(target.env ?? {}).map(
    ([name, value = '']) => [name, redactor.text(value) === value ? value : variable(name)] as const,
  );
  return {
    [mode === 'stdio' ? 'command' : 'launch']: words.some((word) => /[\s"']|^$/.test(word)) ? words : words.join(' '),
    path: target.path,
    env: env.length > 0 ? Object.fromEntries(env) : undefined,
    cwd: relative(folder, '.') || undefined,
    ...http,
  };
}

/** Gives what to tell the user. */
export async function init({ out, force, servers, chosen, schemaFile, timeoutMs }: InitOptions): Promise<string> {
  if (existsSync(out) && !force) throw new Error(`${out} exists; choose another name with --out, or pass --force`);
  const tools = await toolsOf(servers[0] as Server, timeoutMs);
  const names = tools.map(({ name }) => String(name));
  const unknown = chosen.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new Error(`the server has no tool ${unknown}; it has ${names.join(', ')}`);

  const [folder, variables] = [resolve(dirname(out)), new Set<string>()];
  const entries = servers.map(
    (server) => [server.name ?? transportOf(server.mode), serverEntry(server, folder, variables)] as const,
  );
  const lines = [
    `# yaml-language-server: $schema=${relative(folder, schemaFile).replaceAll(sep, '/')}`,
    `version: ${CONFIG_VERSION}`,
    '',
    stringify({ servers: Object.fromEntries(entries) }, { lineWidth: 0 }),
    '# The gate calls each of these many times on every server. Switch on those that report progress and are safe',
    '# to repeat, and give them arguments that make them run for a second or more.',
    'tools:',
    ...tools.flatMap((tool) => toolLines(tool, chosen.includes(String(tool.name)))).slice(1),
    '',
    '# sessions: [sessions/]',
    '',
    '# waivers:',
    '#   - { rule: live, tool: my_tool, revision: 2025-11-25, reason: Why it may fail }',
  ];
  writeFileSync(out, `${lines.join('\n')}\n`);
  return [
    `Wrote ${out}, with the server's ${tools.length} ${tools.length === 1 ? 'tool' : 'tools'}. None was called.`,
    chosen.length > 0 ? 'Check the arguments in it.' : 'Uncomment the tools to judge, and check their arguments.',
    ...(variables.size > 0 ? [`It holds no credential: set ${[...variables].join(' and ')} in the environment.`] : []),
    'Then run mcp-progress-gate.',
  ].join('\n');
}
