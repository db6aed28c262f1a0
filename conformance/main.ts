#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { freemem } from 'node:os';
import { join } from 'node:path';
import { Command, CommanderError } from 'commander';
import { check } from './check/check.js';
import { CALLS_PER_REVISION } from './check/probe.js';
import { rules } from './check/rules.js';
import { between, DEFAULT_REVISIONS, headersOf, httpUrl, jsonObject, launchCommand, someOf } from './options.js';
import { type JudgingFlags, type TargetFlags, withJudging, withTarget } from './options.js';
import { record } from './record/record.js';
import type { Target } from './replay/launch.js';
import { replay } from './replay/replay.js';
import { deliver } from './report/deliver.js';
import { printable } from './report/report.js';
import { loadSessions } from './session/load.js';
import { type Mode, MODE_NAMES, MODES, type Surface, SURFACES } from './session/modes.js';
import { jsonSchema } from './session/schema.js';
import { HttpWire } from './wire/http.js';
import type { Json } from './wire/messages.js';
import { ServerProcess } from './wire/process.js';
import { stdioWire } from './wire/stdio.js';
import type { OpenWire } from './wire/wire.js';

// This file is bundled to dist/conformance.js, beside the server.
const OWN_SERVER = join(import.meta.dirname, 'main.js');
const BUNDLED_SESSIONS = join(import.meta.dirname, '../conformance/sessions');
/** Cells spend most of their time waiting, so memory limits how many run at once, not cores. */
const DEFAULT_JOBS = Math.max(2, Math.min(15, Math.floor(freemem() / 200e6)));

const dashes = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length;
const serverCommand = process.argv.slice(dashes + 1);

function targetOf({ url }: TargetFlags): Target {
  if (Boolean(url) === serverCommand.length > 0) throw new Error('name one server: --url URL, or -- COMMAND ARGS…');
  return url ? { url } : { argv: serverCommand };
}

const nameOf = (target: Target): string =>
  'url' in target ? target.url.origin + target.url.pathname : target.argv.join(' ');

interface CheckFlags extends JudgingFlags {
  tool: string;
  args: Json;
  answers?: Json;
  waive?: string[];
  inFlight: number;
}

function runCheck(flags: CheckFlags): Promise<number> {
  const [target, headers] = [targetOf(flags), headersOf(flags.header)];
  const { revision: revisions = DEFAULT_REVISIONS, waive: waived = [], inFlight: inFlightMs } = flags;
  const tool = { name: flags.tool, arguments: flags.args, answers: flags.answers };
  const open = (): OpenWire =>
    'url' in target ? (listener) => new HttpWire(target.url, headers, listener) : stdioWire(new ServerProcess(target));
  const times = CALLS_PER_REVISION * revisions.length;
  console.log(
    `This calls ${printable(tool.name)} up to ${times} times. Whatever the tool does, it will do that often.`,
  );
  return deliver({ command: 'check', target: nameOf(target) }, flags, (client) =>
    check({ ...client, tool, open, revisions, anyRevision: !flags.revision, waived, inFlightMs }),
  );
}

interface ReplayFlags extends JudgingFlags {
  launch?: [Mode, string[]][];
  mode?: Mode[];
  surface?: Surface[];
  gitlabPort?: number;
  filesDir?: string;
  jobs: number;
}

function givenTargets(flags: ReplayFlags): [Mode, Target][] {
  const launched = (flags.launch ?? []).map(([mode, argv]): [Mode, Target] => [mode, { argv }]);
  if (!flags.url && serverCommand.length === 0) return launched;
  const [mode = 'sse-stateless', ...others] = flags.url ? (flags.mode ?? []) : (['stdio'] as const);
  if (flags.url && (others.length > 0 || mode === 'stdio'))
    throw new Error('with --url, --mode names its one HTTP mode');
  return [[mode, targetOf(flags)], ...launched];
}

function ownTarget(mode: Mode): [Mode, Target] {
  const address = mode === 'stdio' ? [] : ['--http-addr=127.0.0.1:0'];
  return [mode, { argv: [process.execPath, OWN_SERVER, ...MODES[mode].flags, ...address] }];
}

/** A name that is no file here may be that of a bundled session. */
function sessionPath(name: string): string {
  const bundled = join(BUNDLED_SESSIONS, `${name}.yaml`);
  return !existsSync(name) && existsSync(bundled) ? bundled : name;
}

function runReplay(paths: string[], flags: ReplayFlags): Promise<number> {
  const sessions = loadSessions(paths.length > 0 ? paths.map(sessionPath) : [BUNDLED_SESSIONS]);
  const given = givenTargets(flags);
  const ownServer = given.length === 0;
  const targets = new Map(
    (ownServer ? MODE_NAMES.map(ownTarget) : given).filter(([m]) => flags.mode?.includes(m) ?? true),
  );
  const missing = flags.mode?.find((mode) => !targets.has(mode));
  if (missing) throw new Error(`no server for the mode ${missing}; add --launch "${missing}=COMMAND"`);
  const { gitlabPort, filesDir, jobs, revision: revisions = DEFAULT_REVISIONS } = flags;
  const surfaces = flags.surface ?? SURFACES.slice(0, ownServer ? undefined : 1);
  const options = { sessions, targets, ownServer, revisions, surfaces, gitlabPort, filesDir, jobs };
  const [headers, anyRevision] = [headersOf(flags.header), !ownServer && !flags.revision];
  const target = ownServer ? 'gitlab-mcp' : [...targets.values()].map(nameOf).join('; ');
  console.log(`Replaying ${sessions.length} × ${targets.size * revisions.length * surfaces.length} (sessions × cells)`);
  return deliver({ command: 'replay', target }, flags, (client) =>
    replay({ ...client, ...options, headers, anyRevision }),
  );
}

interface RecordFlags extends TargetFlags {
  out: string;
  force: boolean;
  port: number;
  gitlab?: URL;
  gitlabPort: number;
}

let exitCode = 0;
const run =
  <A extends unknown[]>(command: (...args: A) => Promise<number>) =>
  async (...args: A): Promise<void> =>
    void (exitCode = await command(...args));

const port = between(0, 65535);
const program = new Command('mcp-progress-gate')
  .description("Judges an MCP server's progress on the wire. Exit 0: conforms; 1: does not; 2: could not be judged.")
  .exitOverride();

withJudging(program.command('check'), 60)
  .description('call one tool of any server several times, and judge its frames by the rules')
  .usage('--tool <name> [options] (--url <url> | -- <command> [args...])')
  .requiredOption('--tool <name>', 'a tool that reports progress, and is safe to call many times')
  .option('--args <json>', "the tool's arguments", jsonObject, {})
  .option('--answers <json>', 'values for the fields of any forms that the tool sends', jsonObject)
  .option('--waive <rules>', 'rules that may fail without failing the run', someOf(rules.map(({ id }) => id)))
  .option('--in-flight <ms>', 'how long after a cancel a frame may still arrive', between(1, 60_000), 200)
  .action(run(runCheck));

withJudging(program.command('replay'), 20)
  .description('play sessions, and assert the exact frames, questions, results and GitLab requests')
  .usage('[sessions...] [options] [--url <url> | -- <command> [args...]]')
  .argument('[sessions...]', 'files, folders, or names of bundled sessions (default: all the bundled ones)')
  .option(
    '--launch <mode=command>',
    'how to start your server in one mode; may hold {port} and {surface}',
    launchCommand,
  )
  .option('--mode <list>', `of ${MODE_NAMES.join(', ')}`, someOf(MODE_NAMES))
  .option('--surface <list>', `of ${SURFACES.join(', ')}`, someOf(SURFACES))
  .option('--gitlab-port <port>', 'with --url: the port of 127.0.0.1 where the server expects GitLab', port)
  .option('--files-dir <folder>', 'with --url: a folder that the server may read and write')
  .option('--jobs <count>', 'servers to run at once', (text) => Math.floor(between(1, 100)(text)), DEFAULT_JOBS)
  .action(run(runReplay));

withTarget(program.command('record'))
  .description('sit between a client and a server, and write their tool calls as a session')
  .usage('--out <file> [options] (--url <url> | -- <command> [args...])')
  .requiredOption('--out <file>', 'the session to write: .yaml or .json')
  .option('--force', 'replace that file if it exists', false)
  .option('--port <port>', 'with --url: the port of 127.0.0.1 for the client', port, 0)
  .option('--gitlab <url>', 'record the requests to this GitLab too', httpUrl)
  .option('--gitlab-port <port>', 'with --url: the port of 127.0.0.1 where the server expects GitLab', port, 0)
  .action(
    run((flags: RecordFlags) => {
      onSignal = 0;
      return record({ ...flags, target: targetOf(flags), headers: headersOf(flags.header) });
    }),
  );

program
  .command('schema')
  .description('print the JSON Schema of a session file')
  .action(() => console.log(JSON.stringify(jsonSchema(), null, 2)));

// Exiting runs the handlers that end the servers. An interrupt is how a recording ends; a judgement is left unmade.
let onSignal = 2;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(onSignal));
process.on('uncaughtException', (error) => {
  console.error(error);
  process.exit(2);
});

try {
  await program.parseAsync(process.argv.slice(0, dashes));
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(`error: ${printable((error as Error).message)}`);
  exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
process.stdout.write('', () => process.exit(exitCode));
