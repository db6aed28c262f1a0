// The module inside the test's own process, on the real clock. For sweeps: a call costs no pipe and no second process.
import { tmpdir } from 'node:os';
import { InMemoryTransport } from '@modelcontextprotocol/client';
import { NestFactory } from '@nestjs/core';
import { GitLabMcpModule, GitLabMcpServer, Log } from 'nestjs-gitlab-mcp';
import { connect, type Setup } from './server.js';

/** As on stdio: no limit on calls, and files in the temporary folder. */
const LIKE_STDIO = {
  rateLimitRps: 0,
  maxRunningCalls: 0,
  allowedUploadDirs: [tmpdir()],
  allowedDownloadDirs: [tmpdir()],
  allowedImportDirs: [tmpdir()],
  shutdownGrace: 0,
};

/** The client's end of a new connection to the application's server. */
export function inMemoryWire(app: any, token: string) {
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  app.get(GitLabMcpServer).connect(serverEnd, token);
  return clientEnd;
}

/** One server for the enclosing block, with the module's `options`. `errors` is what it logged at that level. */
export function useEmbedded(gitlab: { url: string; token: string }, options: any = {}, setup: Setup = {}) {
  const server = { errors: [] } as Awaited<ReturnType<typeof connect>> & { errors: object[]; app: any };
  const log = { write: (level, message, fields) => level === 'error' && server.errors.push({ message, ...fields }) };
  let app;

  beforeAll(async () => {
    const providers = [{ provide: Log, useValue: log }];
    const module = GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url, providers, ...LIKE_STDIO, ...options });
    app = await NestFactory.createApplicationContext(module, { logger: false, abortOnError: false });
    Object.assign(server, await connect(inMemoryWire(app, gitlab.token), { surface: options.toolSurface, ...setup }), {
      app,
    });
  });
  afterAll(async () => {
    await server.client?.close();
    await app?.close();
  });
  return server;
}
