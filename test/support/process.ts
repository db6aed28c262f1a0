// The built server as a child process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';

export { freePort } from '../../conformance/wire/free-port.js';

export const MAIN = resolve('dist/main.js');

/** Nothing of the developer's own GitLab settings, proxy or home folder reaches the server. */
export const cleanEnv = (env = {}) => ({ PATH: process.env.PATH, HOME: resolve(tmpdir(), 'no-home'), ...env });

export function launch(args: string[], env: Record<string, string>, cwd?: string) {
  const child = spawn(process.execPath, [MAIN, ...args], { env: cleanEnv(env), cwd });
  const exited = once(child, 'close').then(([code]) => code);
  const stderr: string[] = [];
  const lines = createInterface(child.stderr).on('line', (line) => stderr.push(line));
  child.stdin.on('error', () => {});

  return {
    child,
    exited,
    stderr,
    /** The first line of the log that holds `text`, parsed. */
    async logged(text: string) {
      for (;;) {
        const line = stderr.find((candidate) => candidate.includes(text));
        if (line) return JSON.parse(line);
        const ended = await Promise.race([once(lines, 'line').then(() => false), exited.then(() => true)]);
        if (ended) throw new Error(`The server exited:\n${stderr.join('\n')}`);
      }
    },
    async stop() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}

export async function launchHttp(args: string[], env: Record<string, string>, cwd?: string) {
  const server = launch(['--http', '--http-addr=127.0.0.1:0', ...args], env, cwd);
  const { url } = await server.logged('"listening"');
  return { ...server, url: url as string };
}

/** Runs the executable to its end. `output` is all that it printed. */
export async function run(args: string[], env: Record<string, string>, onLine?: (line: string) => unknown) {
  const { child, exited, stderr } = launch(args, env);
  child.stdin.end();
  const lines: string[] = [];
  for await (const line of createInterface(child.stdout)) {
    lines.push(line);
    await onLine?.(line);
  }
  return { code: await exited, output: [...lines, ...stderr].join('\n') };
}
