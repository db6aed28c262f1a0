#!/usr/bin/env node
import { Argument, Command, CommanderError } from 'commander';
import { checkCommand } from './cli/check.js';
import { initCommand } from './cli/init.js';
import { recordCommand } from './cli/record.js';
import { replayCommand } from './cli/replay.js';
import { runCommand } from './cli/run.js';
import { ownArguments } from './cli/servers.js';
import { configJsonSchema } from './config/schema.js';
import { linesOf } from './report/escape.js';
import { sessionJsonSchema } from './session/schema.js';

let exitCode = 0;
/** An interrupt is how a recording ends. Any other command is left without a verdict. */
let exitCodeOnSignal = 2;
const finish = (code: number): void => void (exitCode = code);

const program = new Command('mcp-progress-gate')
  .description("Judges an MCP server's progress on the wire. Exit 0: conforms; 1: does not; 2: could not be judged.")
  .exitOverride();

runCommand(program.command('run', { isDefault: true }), finish);
initCommand(program.command('init'));
checkCommand(program.command('check'), finish);
replayCommand(program.command('replay'), finish);
recordCommand(program.command('record'), finish, () => (exitCodeOnSignal = 0));

program
  .command('schema')
  .description('print the JSON Schema of a session file, or of the config file')
  .addArgument(new Argument('[kind]').choices(['session', 'config']).default('session'))
  .action((kind: string) =>
    console.log(JSON.stringify(kind === 'config' ? configJsonSchema() : sessionJsonSchema(), null, 2)),
  );

// Exiting runs the handlers that end the servers.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(exitCodeOnSignal));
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
