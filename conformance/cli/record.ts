import type { Command } from 'commander';
import { record, type RecordOptions } from '../record/record.js';
import { httpUrl } from '../server/address.js';
import { portNumber } from './options.js';
import { type ServerFlags, serversOf, withGitLabPort, withServer, withUpstream } from './servers.js';

export function recordCommand(command: Command, finish: (code: number) => void, onStart: () => void): void {
  withGitLabPort(withUpstream(withServer(command), 'a service to record too'))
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
      onStart();
      finish(await record({ ...flags, server, gitlab: flags.gitlab ? httpUrl(flags.gitlab, '--gitlab') : undefined }));
    });
}
