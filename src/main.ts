#!/usr/bin/env node
import 'reflect-metadata';
import { setTimeout as delay } from 'node:timers/promises';
import type { INestApplicationContext } from '@nestjs/common';
// Not from the package's index, with which a launch on stdio would load Nest's router.
import { NestFactory } from '@nestjs/core/nest-factory.js';
import { StdioServer } from './adapters/mcp/stdio/stdio-server.js';
import { AppModule } from './app.module.js';
import { checkoutProjectOn } from './cli/checkout.js';
import { exit, runCommand } from './cli/command.js';
import { nestOptions } from './cli/nest-options.js';
import { ConfigError } from './config/config.js';
import type { Config } from './config/options.js';
import { type Caller, tokenCaller } from './core/common/caller.js';
import { messageOf } from './core/common/errors.js';
import { Clock } from './core/ports/clock.js';
import { GitLab } from './core/ports/gitlab.js';
import { Log } from './core/ports/log.js';

/** Clients kill a server that is still there two seconds after they have closed its input. */
const EXIT_LIMIT_MS = 1800;

async function bootstrapStdio(config: Config): Promise<void> {
  const module = await AppModule.register({ ...config, checkoutProject: checkoutProjectOn(config.gitlabUrl) });
  const app = await NestFactory.createApplicationContext(module, nestOptions(config));
  const caller = await stdioCaller(config, app);
  await app.get(StdioServer).serve(caller);
  const limit = delay(EXIT_LIMIT_MS);
  await Promise.race([app.close(), limit]);
  // Past the limit too: a refresh that is broken off loses the login.
  await caller.source?.settled?.();
  exit(0);
  await limit;
  process.exit(0);
}

async function stdioCaller(config: Config, app: INestApplicationContext): Promise<Caller> {
  if (config.token) return tokenCaller(config.token);
  const { ownCaller } = await import('./adapters/login/own-caller.js');
  const caller = await ownCaller(config, app.get(GitLab), app.get(Clock));
  if (caller) return caller;
  throw new ConfigError(
    `GITLAB_TOKEN is not set. Set it to a GitLab access token with the api or read_api scope, run gitlab-mcp login for ${config.gitlabUrl}, or try --demo.`,
  );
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
