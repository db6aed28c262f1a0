import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Command {
  argv: string[];
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

const KEPT_LOG_CHARACTERS = 1_000_000;
/** Enough for a traceback. */
const LOG_TAIL_CHARACTERS = 2000;
const SHUTDOWN_MS = 2000;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

const running = new Set<ServerProcess>();
process.on('exit', () => running.forEach((server) => server.signal('SIGKILL')));

/** A server in a process group of its own, so that whatever it starts ends with it. */
export class ServerProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Says how it ended. */
  readonly ended: Promise<string>;
  /** The end of its stderr. */
  log = '';

  constructor({ argv: [program = '', ...args], env, cwd }: Command) {
    this.child = spawn(program, args, { env: { ...process.env, ...env }, cwd, detached: HAS_PROCESS_GROUPS });
    running.add(this);
    this.child.stdin.on('error', () => undefined); // `ended` says why.
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => this.note(text));
    this.ended = new Promise((resolve) => {
      this.child.once('error', (error) => resolve(`could not start ${program}: ${error.message}`));
      // A child of the server would keep the pipes open, and so put off `close`.
      this.child.once('exit', () => this.signal('SIGKILL'));
      this.child.once('close', (code, signal) => {
        const tail = this.log.trim().slice(-LOG_TAIL_CHARACTERS);
        resolve(`the server exited with ${signal ?? `code ${code}`}${tail && `; its log ends:\n${tail}`}`);
      });
    });
  }

  note(text: string): void {
    this.log += text;
    if (this.log.length > 2 * KEPT_LOG_CHARACTERS) this.log = this.log.slice(-KEPT_LOG_CHARACTERS);
  }

  signal(signal: NodeJS.Signals): void {
    const { pid } = this.child;
    try {
      if (pid && running.has(this)) process.kill(HAS_PROCESS_GROUPS ? -pid : pid, signal);
    } catch {
      // It has gone already.
    }
    if (signal === 'SIGKILL') running.delete(this);
  }

  async stop(): Promise<void> {
    this.child.stdin.end();
    this.signal('SIGTERM');
    await Promise.race([this.ended, sleep(SHUTDOWN_MS, undefined, { ref: false })]);
    this.signal('SIGKILL');
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }
}
