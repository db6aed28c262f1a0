import { setTimeout as delay } from 'node:timers/promises';
import { NestFactory } from '@nestjs/core';
import { GitLabMcpServer } from '../adapters/mcp/gitlab-mcp-server.js';
import { LineTransport } from '../adapters/mcp/stdio/line-transport.js';
import { ConfigError } from '../config/config.js';
import type { Config } from '../config/options.js';
import { nestOptions } from './nest-options.js';
import { standaloneModule } from './standalone.js';

/** The server must not outlive its client, yet a script that pipes in a quick call should get its answer. */
const LAST_REPLIES_LIMIT_MS = 700;
const EXIT_LIMIT_MS = 1800;

export async function serveStdio(config: Config): Promise<void> {
  if (!config.token) {
    throw new ConfigError(
      'GITLAB_TOKEN is not set. Set it to a GitLab access token with the api or read_api scope, or try --demo.',
    );
  }
  const app = await NestFactory.createApplicationContext(
    await standaloneModule({ ...config, drainDelay: 0, shutdownGrace: 0 }, false),
    nestOptions(config),
  );
  const transport = new LineTransport(process.stdin, process.stdout, config.stdioMaxLineBytes);
  const connection = app.get(GitLabMcpServer).connect(transport, config.token);

  await new Promise((stop) => {
    process.stdin.once('end', stop).once('error', stop);
    process.stdout.on('error', stop);
    process.once('SIGTERM', stop).once('SIGINT', stop);
  });
  setTimeout(() => process.exit(0), EXIT_LIMIT_MS);
  await Promise.race([transport.allAnswered(), delay(LAST_REPLIES_LIMIT_MS)]);
  await connection.close();
  await app.close();
  process.stdout.write('', () => process.exit(0));
}
