import { Controller, Get, Inject, ServiceUnavailableException } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { JsonLog } from '../adapters/telemetry/json-log.js';
import type { Config } from '../config/options.js';
import { messageOf } from '../core/common/errors.js';
import { Cluster } from '../core/ports/cluster.js';
import { Lifecycle } from '../nest/lifecycle.js';
import { VERSION } from '../version.js';
import { nestOptions } from './nest-options.js';
import { standaloneModule } from './standalone.js';

@Controller()
class HealthController {
  private readonly startedAt = new Date().toISOString();

  constructor(
    @Inject(Lifecycle) private readonly lifecycle: Lifecycle,
    @Inject(Cluster) private readonly cluster: Cluster,
  ) {}

  @Get('health')
  health(): object {
    const facts = { version: VERSION, started_at: this.startedAt, uptime_seconds: Math.floor(process.uptime()) };
    if (this.lifecycle.draining) throw new ServiceUnavailableException({ status: 'draining', ...facts });
    // Still 200: without Redis every replica is as good as any other, and ordinary calls work.
    return { status: this.cluster.obstacle ? 'degraded' : 'ok', ...facts };
  }
}

class HttpApplication {}

/** A proxy may pass the public URL's path on as it is. */
function routesOf({ publicUrl }: Config): string[] {
  return [...new Set(['/mcp', '/', publicUrl ? new URL(publicUrl).pathname : '/'])];
}

export async function serveHttp(config: Config): Promise<void> {
  const adapter = new FastifyAdapter({
    routerOptions: { ignoreTrailingSlash: true },
    forceCloseConnections: true,
    skipMiddie: true,
  });
  // The endpoint reads the body itself: only after the caller is known, and with JSON-RPC errors for a bad one.
  const fastify = adapter.getInstance();
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', (_request, _body, done) => done(null));

  const root = {
    module: HttpApplication,
    imports: [await standaloneModule(config, routesOf(config))],
    controllers: [HealthController],
  };
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, {
    ...nestOptions(config),
    bodyParser: false,
  });
  await app.init();
  const { host, port } = config.httpAddr;
  await app.listen(port, host).catch((error: unknown) => {
    throw new Error(`Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another address with --http-addr.`);
  });
  new JsonLog(config.logLevel).write('info', 'listening', {
    url: `${await app.getUrl()}/mcp`,
    gitlab: config.gitlabUrl,
  });

  const stop = (): void => void app.close().then(() => process.exit(0));
  process.once('SIGTERM', stop).once('SIGINT', stop);
}
