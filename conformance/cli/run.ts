import type { Command } from 'commander';
import { loadPlan } from '../config/load.js';
import { CONFIG_FILE } from '../config/schema.js';
import { warnOfCalls } from './check.js';
import { repeated, type ReportFlags, runAndReport, withReports } from './options.js';
import { UPDATE_HELP } from './replay.js';
import { hasServerCommand } from './servers.js';

export function runCommand(command: Command, finish: (code: number) => void): void {
  command
    .description(`judge the servers, tools and sessions of ${CONFIG_FILE} (the default)`)
    .option('--config <file>', 'the config file', CONFIG_FILE)
    .option('--server <name>', 'run only this server of it', repeated)
    .option('--update', UPDATE_HELP)
    .allowExcessArguments();
  withReports(command).action(async (flags: ReportFlags & { config: string; server?: string[] }) => {
    if (command.args[0]) throw new Error(`unknown command ${command.args[0]}; --help lists the commands`);
    if (hasServerCommand)
      throw new Error('the config file names the servers; a command after -- is for check, replay, record and init');
    const plan = loadPlan(
      flags.config,
      flags.server?.flatMap((names) => names.split(',')),
    );
    if (plan.tools.length > 0) warnOfCalls(plan);
    finish(await runAndReport('run', plan, flags));
  });
}
