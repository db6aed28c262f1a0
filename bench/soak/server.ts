// The built server as a child process with the probe in it, and the stand-in GitLab that it talks to.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { freePort } from '../../conformance/wire/free-port.js';
import { type StandIn, startStandIn } from '../../src/stand-in/index.js';
import { times } from '../inputs.js';
import { signInSettings } from '../sign-in.js';
import type { Vitals } from './probe.js';
import { type Run, until } from './run.js';

export interface Setup {
  readonly transport: 'http' | 'stdio';
  readonly args?: string[];
  /** By default, 512. */
  readonly heapMiB?: number;
  readonly clockSpeed?: number;
  /** Keeps the limits on a caller's calls, which are otherwise lifted. */
  readonly hasLimits?: boolean;
  readonly watchesLoop?: boolean;
  /** Callers sign in, and bring no token of GitLab's. */
  readonly signsIn?: boolean;
  /** Takes stderr, which is then not searched for complaints. */
  readonly logFile?: string;
  /** In blocks, as `ulimit -f` takes it. */
  readonly fileSizeLimit?: number;
}

export interface Rig {
  readonly gitlab: StandIn;
  readonly child: ChildProcessWithoutNullStreams;
  /** Empty on stdio. */
  readonly url: string;
  /** The server's temporary folder, and the only one that it may read or write. */
  readonly folder: string;
  vitals(collect?: boolean): Promise<Vitals>;
}

const PROBE = new URL('probe.js', import.meta.url).href;
const NO_LIMITS = ['--rate-limit-rps=0', '--max-running-calls=0'];

export async function withRig<Value>(run: Run, setup: Setup, use: (rig: Rig) => Promise<Value>): Promise<Value> {
  const gitlab = await startStandIn();
  const folder = mkdtempSync(join(run.folder, 'server-'));
  const port = setup.logFile || setup.signsIn ? await freePort() : 0;
  const child = launch(setup, gitlab, folder, port);
  const exited = once(child, 'close');
  // The lines of its log that tell of a fault in the server itself.
  const complaints: string[] = [];
  const listening = new Promise<string>((resolve) => {
    if (setup.transport === 'stdio') resolve('');
    else if (setup.logFile) resolve(untilListening(`http://127.0.0.1:${port}`));
    createInterface(child.stderr).on('line', (line) => {
      if (line.includes('"listening"')) resolve((JSON.parse(line) as { url: string }).url);
      else if (/"level":"error"|Warning: (?!v8\.queryObjects)|FATAL|^\w*Error/.test(line)) complaints.push(line);
    });
  });
  const vitals = async (collect = true): Promise<Vitals> => {
    child.send(collect);
    return ((await once(child, 'message')) as [Vitals])[0];
  };
  const died = exited.then(() => Promise.reject(new Error(`The server died. ${complaints.join('\n')}`)));
  try {
    const value = await Promise.race([listening.then((url) => use({ gitlab, child, url, folder, vitals })), died]);
    if (complaints.length > 0) run.none('errors in the log', complaints);
    return value;
  } finally {
    child.kill('SIGKILL');
    await exited;
    await gitlab.close();
  }
}

async function untilListening(origin: string): Promise<string> {
  await until(() => fetch(`${origin}/health`).then(Boolean, () => false), 30_000);
  return `${origin}/mcp`;
}

function launch(setup: Setup, gitlab: StandIn, folder: string, port: number): ChildProcessWithoutNullStreams {
  const { transport, args = [], heapMiB = 512, clockSpeed = 1, fileSizeLimit = 'unlimited' } = setup;
  const node = [process.execPath, '--import', PROBE, `--max-old-space-size=${heapMiB}`];
  const flags =
    transport === 'http' ? ['--http', `--http-addr=127.0.0.1:${port}`, ...(setup.hasLimits ? [] : NO_LIMITS)] : [];
  const env = {
    HOME: join(folder, 'no-home'),
    TMPDIR: folder,
    GITLAB_URL: gitlab.url,
    ...(transport === 'stdio' && { GITLAB_TOKEN: gitlab.token }),
    GITLAB_MCP_ALLOWED_UPLOAD_DIRS: folder,
    GITLAB_MCP_ALLOWED_DOWNLOAD_DIRS: folder,
    SOAK_CLOCK_SPEED: String(clockSpeed),
    ...(setup.watchesLoop && { SOAK_WATCH_LOOP: '1' }),
    ...(setup.signsIn && signInSettings(port)),
  };
  const script = `ulimit -f ${fileSizeLimit} && exec "$@"${setup.logFile ? ` 2>${setup.logFile}` : ''}`;
  const command = ['-c', script, 'sh', ...node, 'dist/main.js', ...flags, ...args];
  const child = spawn('/bin/sh', command, { env, stdio: ['pipe', 'pipe', 'pipe', 'ipc'] });
  child.stdin?.on('error', () => {});
  return child as ChildProcessWithoutNullStreams;
}

/** More tokens for the stand-in's first user. Each is a caller of its own to the server. */
export function addCallers({ state }: StandIn, count: number): string[] {
  const tokens = times(count, (index) => `glpat-soak-caller-${index}`);
  state.tokens.push(...tokens.map((token) => ({ id: ++state.lastId, token, user_id: 1, scopes: ['api'] })));
  return tokens;
}
