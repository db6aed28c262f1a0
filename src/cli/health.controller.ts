import { Controller, Get, ServiceUnavailableException } from '@nestjs/common';
import { Drain } from '../adapters/mcp/drain.js';
import { Cluster } from '../core/ports/cluster.js';
import { VERSION } from '../version.js';

@Controller('health')
export class HealthController {
  private readonly startedAt = new Date().toISOString();

  constructor(
    private readonly drain: Drain,
    private readonly cluster: Cluster,
  ) {}

  @Get()
  health(): object {
    const facts = { version: VERSION, started_at: this.startedAt, uptime_seconds: Math.floor(process.uptime()) };
    if (this.drain.hasBegun) throw new ServiceUnavailableException({ status: 'draining', ...facts });
    // Still 200: without Redis every replica is as good as any other, and ordinary calls work.
    return { status: this.cluster.obstacle ? 'degraded' : 'ok', ...facts };
  }
}
