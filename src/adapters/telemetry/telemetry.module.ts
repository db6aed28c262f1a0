import { Module } from '@nestjs/common';
import type { Registry } from 'prom-client';
import type { HostExtensions } from '../../config/module-options.js';
import type { Config } from '../../config/options.js';
import { CONFIG, HOST_EXTENSIONS } from '../../config/tokens.js';
import { AuditLog } from '../../core/call/audit-log.js';
import type { CallHook } from '../../core/call/hook.js';
import { Log } from '../../core/ports/log.js';
import { NestLog } from './nest-log.js';

/** The token of the hooks that watch each call and change nothing. */
export const CALL_OBSERVERS = Symbol('CallObservers');

/** prom-client loads only where somebody collects. */
async function observers({ metricsAddr }: Config, { metrics }: HostExtensions, log: Log): Promise<CallHook[]> {
  const registry = metricsAddr ? await (await import('./metrics-server.js')).serveMetrics(metricsAddr, log) : metrics;
  if (!registry) return [new AuditLog(log)];
  const { CallMetrics } = await import('./call-metrics.js');
  return [new AuditLog(log), new CallMetrics(registry as Registry)];
}

/** The log, audit lines and metrics. */
@Module({
  providers: [
    { provide: Log, useClass: NestLog },
    { provide: CALL_OBSERVERS, inject: [CONFIG, HOST_EXTENSIONS, Log], useFactory: observers },
  ],
  exports: [Log, CALL_OBSERVERS],
})
export class TelemetryModule {}
