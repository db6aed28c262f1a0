import { JsonLog } from '../adapters/telemetry/json-log.js';
import { readCommandLine } from '../config/command-line.js';
import { ConfigError } from '../config/config.js';
import type { Config } from '../config/options.js';
import { messageOf } from '../core/common/errors.js';
import { VERSION } from '../version.js';
import { helpText } from './help.js';
import { serveStdio } from './serve-stdio.js';

/** Exits 2 for a mistake in the configuration, and 1 if the server cannot start. */
export async function run(args: string[]): Promise<void> {
  if (args.some((arg) => /^--?(h|help)$/.test(arg))) return void process.stdout.write(helpText());
  if (args.some((arg) => /^--?version$/.test(arg))) return void process.stdout.write(`${VERSION}\n`);
  try {
    if (args[0] === 'doctor') return await runDoctor(args.slice(1));
    const config = await configure(args);
    // One call's stray promise must not end the calls of everyone else.
    process.on('unhandledRejection', (reason) =>
      new JsonLog(config.logLevel).write('error', 'a rejection went unhandled', {
        error: reason instanceof Error ? reason.name : typeof reason,
        at: reason instanceof Error ? reason.stack?.match(/^ +at .*/gm)?.join('\n') : undefined,
      }),
    );
    if (config.transport === 'stdio') await serveStdio(config);
    else await (await import('./serve-http.js')).serveHttp(config);
  } catch (error) {
    process.stderr.write(`gitlab-mcp: ${messageOf(error)}\n`, () => process.exit(error instanceof ConfigError ? 2 : 1));
  }
}

async function runDoctor(args: string[]): Promise<void> {
  const code = await (await import('./doctor.js')).doctor(await configure(args));
  process.stdout.write('', () => process.exit(code));
}

async function configure(args: string[]): Promise<Config> {
  const { config, written } = readCommandLine(args, process.env);
  if (config.demo) {
    const { startStandIn } = await import('../stand-in/index.js');
    const { url, token } = await startStandIn({ demo: true });
    // No proxy can reach the stand-in, which listens on this machine's loopback.
    process.env.no_proxy = `${new URL(url).host},${process.env.no_proxy ?? process.env.NO_PROXY ?? ''}`;
    return { ...config, gitlabUrl: url, token };
  }
  // A default would send the tokens of a company's own GitLab to gitlab.com.
  if (config.transport === 'http' && written.gitlabUrl === undefined) {
    throw new ConfigError('Over HTTP, name the GitLab instance: set GITLAB_URL or --gitlab-url, or try --demo.');
  }
  return config;
}
