// A real Redis, replicas of the built server and a real nginx, all on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { freePort, launchHttp } from '../support/process.js';
import { findProgram } from '../support/programs.js';

export const PASSWORD = 's3cret/p@ss';

/** Runs a program in a folder of its own, and waits for the line that says it is ready. */
async function startProgram(program: 'Redis' | 'nginx', argsIn: (folder: string) => string[], ready: string) {
  const cwd = mkdtempSync(join(tmpdir(), 'replicas-'));
  const child = spawn(findProgram(program)!, argsIn(cwd), { cwd });
  const exited = once(child, 'exit');
  const output: string[] = [];
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      createInterface(stream).on('line', (line) => (line.includes(ready) ? resolve(line) : output.push(line)));
    exited.then(() => reject(new Error(`${program} exited:\n${output.join('\n')}`)));
  });
  async function stop() {
    child.kill('SIGKILL');
    await exited;
    rmSync(cwd, { recursive: true, force: true });
  }
  return { child, stop };
}

/** A Redis that is not yet running. It keeps nothing when it stops. */
export async function newRedis(settings: string[] = []) {
  const port = await freePort();
  const args = ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', '--requirepass', PASSWORD, ...settings];
  let running: Awaited<ReturnType<typeof startProgram>> | undefined;
  return {
    url: `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`,
    start: async () => void (running = await startProgram('Redis', () => args, 'Ready to accept connections')),
    stop: () => running?.stop(),
    freeze: () => running!.child.kill('SIGSTOP'),
    thaw: () => running!.child.kill('SIGCONT'),
  };
}

export type Replica = Awaited<ReturnType<typeof startReplica>>;

export async function startReplica(gitlab: { url: string }, redisUrl: string, args: string[] = [], env = {}) {
  return launchHttp(args, { GITLAB_URL: gitlab.url, GITLAB_MCP_REDIS_URL: redisUrl, ...env });
}

export async function healthOf({ url }: { url: string }) {
  const response = await fetch(new URL('/health', url));
  return { code: response.status, status: ((await response.json()) as any).status };
}

/** Watches /health, as a balancer does. */
export async function untilHealth(status: string, ...replicas: { url: string }[]) {
  for (const replica of replicas) while ((await healthOf(replica)).status !== status) await delay(50);
}

/** Round robin, with the `location` block that the deployment page shows. */
export async function startNginx(replicas: { url: string }[]) {
  const port = await freePort();
  const [location] = /^ *location \/ \{[^}]*\}/m.exec(readFileSync('docs/deployment.md', 'utf8'))!;
  const config = `
    daemon off; master_process off; pid nginx.pid; error_log stderr debug;
    events {}
    http {
      access_log off; error_log stderr error;
      ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`).join(' ')}
      upstream gitlab_mcp { ${replicas.map(({ url }) => `server ${new URL(url).host};`).join(' ')} keepalive 8; }
      server { listen 127.0.0.1:${port}; ${location} }
    }`;
  const argsIn = (folder: string) => {
    writeFileSync(join(folder, 'nginx.conf'), config);
    return ['-e', 'stderr', '-p', folder, '-c', 'nginx.conf'];
  };
  // nginx logs this once its sockets are open.
  return { ...(await startProgram('nginx', argsIn, 'RLIMIT_NOFILE')), url: `http://127.0.0.1:${port}/mcp` };
}
