import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { parse } from 'node:path';
import type { Clock } from '../../core/ports/clock.js';

/** Time to unlock a password manager, and under the 60 s at which many clients give up. */
const LIMIT_SECONDS = 45;
const MAX_OUTPUT_BYTES = 64 * 1024;

/**
 * What a program prints, with no shell. An error's message follows the program's name, and holds none of its output.
 * It runs in the home folder: in a project's, Windows would prefer a program of that name, and glab that remote.
 */
export function runProgram([program = '', ...args]: string[], env: NodeJS.ProcessEnv, clock: Clock): Promise<string> {
  return new Promise((resolve, reject) => {
    const cwd = existsSync(homedir()) ? homedir() : parse(process.execPath).root;
    // Our own stdin and stdout carry the protocol, and stderr is the log.
    const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'ignore'], windowsHide: true });
    const kill = (): void => void child.kill('SIGKILL');
    const stopTimer = clock.after(LIMIT_SECONDS * 1000, () => end(`did not end within ${LIMIT_SECONDS} s`));
    let output = Buffer.alloc(0);

    function end(problem?: string): void {
      stopTimer();
      process.off('exit', kill);
      kill();
      child.stdout.destroy();
      if (problem) reject(new Error(problem));
      else resolve(output.toString());
    }

    process.once('exit', kill);
    child.stdout.on('data', (chunk: Buffer) => {
      output = Buffer.concat([output, chunk]);
      if (output.length > MAX_OUTPUT_BYTES) end('printed far more than a token');
    });
    child.on('error', ({ code }: NodeJS.ErrnoException) =>
      end(code === 'ENOENT' ? 'was not found, and may need its full path' : `could not be started (${code})`),
    );
    child.on('close', (code, signal) => end(code === 0 ? undefined : `ended with ${signal ?? `exit code ${code}`}`));
  });
}
