// The two servers, and the same work in the words of each.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Agent } from 'node:http';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../conformance/wire/free-port.js';
import { HttpWire } from '../conformance/wire/http.js';
import type { Json } from '../conformance/wire/messages.js';
import type { ServerProcess } from '../conformance/wire/process.js';
import { stdioWire } from '../conformance/wire/stdio.js';
import { Client, LEGACY, type Result, type ToolCall } from './client.js';
import { executable, type Lab } from './lab.js';

export interface Contender {
  /** On stdio, or over HTTP if given a port. */
  launch(lab: Lab, port?: number, env?: NodeJS.ProcessEnv): ServerProcess;
  readonly listBranches: ToolCall;
  upload(file_path: string): ToolCall;
}

export const action = (id: string, params: Json): ToolCall => ({
  name: 'gitlab_execute_action',
  arguments: { action: id, params },
});

export const ours: Contender = {
  launch(lab, port, env) {
    const http = port ? ['--http', `--http-addr=127.0.0.1:${port}`, '--rate-limit-rps=0'] : [];
    const token = port ? undefined : lab.gitlab.token;
    return lab.node([executable('main'), ...http], { GITLAB_URL: lab.gitlab.url, GITLAB_TOKEN: token, ...env });
  },
  listBranches: action('branch.list', { project_id: '1' }),
  upload: (file_path) => action('project.upload', { project_id: '1', file_path }),
};

export const peer: Contender = {
  launch(lab, port, env) {
    const http = { STREAMABLE_HTTP: 'true', REMOTE_AUTHORIZATION: 'true', MAX_REQUESTS_PER_MINUTE: '1000' };
    return lab.node([lab.peerEntry()], {
      GITLAB_API_URL: `${lab.gitlab.url}/api/v4`,
      GITLAB_DISABLE_VERSION_CHECK: 'true',
      GITLAB_TOOLSETS: 'all',
      ...(port ? { ...http, HOST: '127.0.0.1', PORT: `${port}` } : { GITLAB_PERSONAL_ACCESS_TOKEN: lab.gitlab.token }),
      ...env,
    });
  },
  listBranches: { name: 'list_branches', arguments: { project_id: '1' } },
  upload: (file_path) => ({ name: 'upload_markdown', arguments: { project_id: '1', file_path } }),
};

/** The first page of the stand-in's project 1. */
export function checkBranches({ text }: Result): void {
  assert.ok(text.includes('develop') && text.includes('feature/login'), text);
  assert.equal(new Set(text.match(/feature\/task-\d\d/g)).size, 18, text);
}

export interface Setting {
  readonly http?: boolean;
  readonly revision?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** Over HTTP, gets a token in place of GitLab's. */
  readonly tokenFor?: (url: string) => Promise<string>;
}

/** Runs `work` on a new server, once the handshake is over. Over HTTP, `nextClient` is another one, with an address of its own. */
export async function withServer<Value>(
  lab: Lab,
  contender: Contender,
  { http, revision = LEGACY, env, tokenFor }: Setting,
  work: (client: Client, server: ServerProcess, nextClient: () => Promise<Client>) => Promise<Value>,
): Promise<Value> {
  const port = http ? await freePort() : undefined;
  const server = contender.launch(lab, port, env);
  const agents: Agent[] = [];
  try {
    if (port) await listening(server, port);
    const url = `http://127.0.0.1:${port}/mcp`;
    const headers = { authorization: `Bearer ${(await tokenFor?.(url)) ?? lab.gitlab.token}` };
    const overHttp = (): Promise<Client> => {
      const agent = new Agent({ keepAlive: true, localAddress: `127.0.0.${agents.length + 1}` });
      agents.push(agent);
      return new Client((self) => new HttpWire(new URL(url), headers, self, agent), revision).connect();
    };
    const client = await (port ? overHttp() : new Client(stdioWire(server), revision).connect());
    return await work(client, server, port ? overHttp : () => Promise.resolve(client));
  } finally {
    for (const agent of agents) agent.destroy();
    server.signal('SIGKILL');
    await server.ended;
  }
}

async function listening(server: ServerProcess, port: number): Promise<void> {
  server.child.stdout.resume();
  while (server.child.exitCode === null && server.child.signalCode === null) {
    const socket = connect(port, '127.0.0.1');
    if (await once(socket, 'connect').catch(() => undefined)) return void socket.destroy();
    await sleep(20);
  }
  throw new Error(await server.ended);
}
