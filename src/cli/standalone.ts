import type { DynamicModule } from '@nestjs/common';
import { JsonLog } from '../adapters/telemetry/json-log.js';
import type { Config } from '../config/options.js';
import { Log } from '../core/ports/log.js';
import { mount } from '../gitlab-mcp.module.js';
import type { MountOptions } from '../nest/module-options.js';
import { SETUP } from '../nest/tokens.js';
import { sweepAfter } from './spent-chunks.js';

/** The module as the executable runs it: with a JSON log, and a listener for metrics if one is asked for. */
export async function standaloneModule(config: Config, path: MountOptions['path']): Promise<DynamicModule> {
  const log = new JsonLog(config.logLevel);
  const metrics =
    config.metricsAddr && (await (await import('./serve-metrics.js')).serveMetrics(config.metricsAddr, log));
  return mount(
    { provide: SETUP, useValue: { config, metrics, onChunkSpent: sweepAfter } },
    { path, providers: [{ provide: Log, useValue: log }] },
  );
}
