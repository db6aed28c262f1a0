import type { Command } from 'commander';
import { init } from '../config/init.js';
import { CONFIG_FILE } from '../config/schema.js';
import { CONFIG_SCHEMA } from './installed.js';
import { repeated, withTimeout } from './options.js';
import { requiredServersOf, type ServerFlags, withLaunch } from './servers.js';

export function initCommand(command: Command): void {
  withTimeout(withLaunch(command), 60)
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
}
