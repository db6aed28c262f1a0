#!/usr/bin/env node
import { Argument, Command, CommanderError } from 'commander';
import { checkCommand, warnOfCalls } from './cli/check.js';
import { CONFIG_SCHEMA } from './cli/installed.js';
import { runAndReport, portNumber, repeated, type ReportFlags, withReports, withTimeout } from './cli/options.js';
import { replayCommand, UPDATE_HELP } from './cli/replay.js';
import {
  hasServerCommand,
  ownArguments,
  type ServerFlags,
  serversOf,
  requiredServersOf,
  withGitLabPort,
  withLaunch,
  withServer,
  withUpstream,
} from './cli/servers.js';
import { init } from './config/init.js';
import { loadPlan } from './config/load.js';
import { CONFIG_FILE, configJsonSchema } from './config/schema.js';
import { record, type RecordOptions } from './record/record.js';
import { linesOf } from './report/escape.js';
import { httpUrl } from './server/address.js';
import { sessionJsonSchema } from './session/schema.js';

let exitCode = 0;
const finish = (code: number): void => void (exitCode = code);

const program = new Command('mcp-progress-gate')
  .description("Judges an MCP server's progress on the wire. Exit 0: conforms; 1: does not; 2: could not be judged.")
  .exitOverride();

const runCommand = program
  .command('run', { isDefault: true })
  .description(`judge the servers, tools and sessions of ${CONFIG_FILE} (the default)`)
  .option('--config <file>', 'the config file', CONFIG_FILE)
  .option('--server <name>', 'run only this server of it', repeated)
  .option('--update', UPDATE_HELP)
  .allowExcessArguments();
withReports(runCommand).action(async (flags: ReportFlags & { config: string; server?: string[] }) => {
  if (runCommand.args[0]) throw new Error(`unknown command ${runCommand.args[0]}; --help lists the commands`);
  if (hasServerCommand)
    throw new Error('the config file names the servers; a command after -- is for check, replay, record and init');
  const plan = loadPlan(
    flags.config,
    flags.server?.flatMap((names) => names.split(',')),
  );
  if (plan.tools.length > 0) warnOfCalls(plan);
  finish(await runAndReport('run', plan, flags));
});

withTimeout(withLaunch(program.command('init')), 60)
  .description("write a first config file from a server's list of tools, and call none of them")
  .usage('[options] [--url <url>] [--launch <command>] [-- <command> [args...]]')
  .option('--tool <name>', 'a tool to switch on; the others are written as comments', repeated)
  .option('--out <file>', 'the file to write', CONFIG_FILE)
  .option('--force', 'replace that file if it exists', false)
  .action(async (flags: ServerFlags & { tool?: string[]; out: string; force: boolean; timeout: number }) => {
    const { tool: chosen = [], timeout } = flags;
    console.log(
      await init({
        ...flags,
        servers: requiredServersOf(flags),
        chosen,
        schemaFile: CONFIG_SCHEMA,
        timeoutMs: timeout * 1000,
      }),
    );
  });

checkCommand(program.command('check'), finish);
replayCommand(program.command('replay'), finish);

withGitLabPort(withUpstream(withServer(program.command('record')), 'a service to record too'))
  .description('sit between a client and a server, and write their tool calls as a session')
  .usage('--out <file> [options] (--url <url> | -- <command> [args...])')
  .requiredOption('--out <file>', 'the session to write: .yaml or .json')
  .option('--force', 'replace that file if it exists', false)
  .option('--loose', 'match frames loosely, for a tool whose progress depends on time', false)
  .option('--no-add-token', 'leave a call without a progress token as it is')
  .option('--port <port>', 'with --url: the port of 127.0.0.1 for the client', portNumber, 0)
  .option('--gitlab <url>', 'record the requests to this GitLab too')
  .action(async (flags: ServerFlags & Omit<RecordOptions, 'server' | 'gitlab'> & { gitlab?: string }) => {
    const [server, ...others] = serversOf(flags);
    if (!server || others.length > 0) throw new Error('name one server: --url URL, or -- COMMAND ARGS…');
    onSignal = 0;
    finish(await record({ ...flags, server, gitlab: flags.gitlab ? httpUrl(flags.gitlab, '--gitlab') : undefined }));
  });

program
  .command('schema')
  .description('print the JSON Schema of a session file, or of the config file')
  .addArgument(new Argument('[kind]').choices(['session', 'config']).default('session'))
  .action((kind: string) =>
    console.log(JSON.stringify(kind === 'config' ? configJsonSchema() : sessionJsonSchema(), null, 2)),
  );

// Exiting runs the handlers that end the servers. An interrupt is how a recording ends; a judgement is left unmade.
let onSignal = 2;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(onSignal));
process.on('uncaughtException', (error) => {
  console.error(error);
  process.exit(2);
});

try {
  await program.parseAsync(ownArguments);
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(linesOf(`error: ${(error as Error).message}`).join('\n'));
  exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
process.stdout.write('', () => process.exit(exitCode));
