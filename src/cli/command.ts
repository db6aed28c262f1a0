import { JsonLog } from '../adapters/telemetry/json-log.js';
import { withSourceFrames } from '../adapters/telemetry/source-frames.js';
import { readCommandLine } from '../config/command-line.js';
import { ConfigError } from '../config/config.js';
import type { Config } from '../config/options.js';
import { messageOf } from '../core/common/errors.js';
import { VERSION } from '../version.js';
import { helpText } from './help.js';

/** Does what the command line asks. Exits 2 for a mistake in the configuration, and 1 if the server cannot start. */
export async function runCommand(args: string[], serve: (config: Config) => Promise<void>): Promise<void> {
  // Unheard, a failed write ends the process: the log's reader has gone, or its disk is full.
  process.stderr.on('error', () => {});
  process.on('uncaughtExceptionMonitor', mapStackOfCrash);
  if (args.some((arg) => /^--?(h|help)$/.test(arg))) return void process.stdout.write(helpText());
  if (args.some((arg) => /^--?version$/.test(arg))) return void process.stdout.write(`${VERSION}\n`);
  try {
    if (args[0] === 'doctor') return exit(await (await import('./doctor.js')).doctor(await configure(args.slice(1))));
    if (args[0] === 'login' || args[0] === 'logout') {
      await (await import('./login.js'))[args[0]](readCommandLine(args.slice(1), process.env).config);
      return exit(0);
    }
    const config = await configure(args);
    logUnhandledRejections(config);
    await serve(config);
  } catch (error) {
    process.stderr.write(`gitlab-mcp: ${messageOf(error)}\n`, () => process.exit(error instanceof ConfigError ? 2 : 1));
  }
}

/** Once all that was written to stdout has left. */
export function exit(code: number): void {
  process.stdout.write('', () => process.exit(code));
}

/** Node prints the stack next, and exits. */
function mapStackOfCrash(thrown: unknown): void {
  if (thrown instanceof Error && thrown.stack) thrown.stack = withSourceFrames(thrown.stack);
}

/** One call's stray promise must not end the calls of everyone else. */
function logUnhandledRejections({ logLevel }: Config): void {
  process.on('unhandledRejection', (reason) =>
    new JsonLog(logLevel).write('error', 'a rejection went unhandled', {
      error: reason instanceof Error ? reason.name : typeof reason,
      at: reason instanceof Error ? reason.stack?.match(/^ +at .*/gm)?.join('\n') : undefined,
    }),
  );
}

async function configure(args: string[]): Promise<Config> {
  const { config, written } = readCommandLine(args, process.env);
  if (config.demo) {
    const { startStandIn } = await import('../stand-in/index.js');
    const { url, token } = await startStandIn({ demo: true });
    // No proxy can reach the stand-in, which listens on this machine's loopback.
    process.env.no_proxy = `${new URL(url).host},${process.env.no_proxy ?? process.env.NO_PROXY ?? ''}`;
    // What was set up for a real GitLab is not for the stand-in.
    return {
      ...config,
      gitlabUrl: url,
      token,
      tokenCommand: undefined,
      extraHeaders: undefined,
      clientCertFile: undefined,
    };
  }
  if (config.transport === 'stdio' && config.token && config.tokenCommand)
    throw new ConfigError('GITLAB_TOKEN and --token-command each give the token. Keep one.');
  // A default would send the tokens of a company's own GitLab to gitlab.com.
  if (config.transport === 'http' && written.gitlabUrl === undefined) {
    throw new ConfigError('Over HTTP, name the GitLab instance: set GITLAB_URL or --gitlab-url, or try --demo.');
  }
  return config;
}
