#!/usr/bin/env node
import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import { StdioServer } from './adapters/mcp/stdio/stdio-server.js';
import { AppModule } from './app.module.js';
import { exit, runCommand } from './cli/command.js';
import { nestOptions } from './cli/nest-options.js';
import type { Config } from './config/options.js';
import { messageOf } from './core/common/errors.js';
import { Log } from './core/ports/log.js';

/** Clients kill a server that is still there two seconds after they have closed its input. */
const EXIT_LIMIT_MS = 1800;

async function bootstrapStdio(config: Config): Promise<void> {
  const app = await NestFactory.createApplicationContext(await AppModule.register(config), nestOptions(config));
  await app.get(StdioServer).serve();
  setTimeout(() => process.exit(0), EXIT_LIMIT_MS);
  await app.close();
  exit(0);
}

async function bootstrapHttp(config: Config): Promise<void> {
  const { fastifyAdapter } = await import('./cli/fastify.js');
  const app = await NestFactory.create(await AppModule.register(config), fastifyAdapter(), nestOptions(config));
  await app.enableShutdownHooks(['SIGTERM', 'SIGINT'], { useProcessExit: true }).init();

  const { host, port } = config.httpAddr;
  await app.listen(port, host).catch((error: unknown) => {
    throw new Error(`Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another address with --http-addr.`);
  });
  app.get(Log).write('info', 'listening', { url: `${await app.getUrl()}/mcp`, gitlab: config.gitlabUrl });
}

// No top-level await: the bundle runs as scripts, whose bytecode can be cached.
void runCommand(process.argv.slice(2), (config) =>
  (config.transport === 'http' ? bootstrapHttp : bootstrapStdio)(config),
);
