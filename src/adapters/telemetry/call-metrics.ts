import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import type { CallRecord } from '../../core/call/record.js';
import type { CallHook, Invocation } from '../../core/call/hook.js';
import type { JsonObject } from '../../core/common/json.js';

/** From a cached read, past the default wait, to a long transfer. */
const SECONDS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600];

/** Every label comes from the catalog or a fixed list, so no caller can add a series. Steps count in their call. */
export class CallMetrics implements CallHook {
  private readonly calls: Counter<'action' | 'outcome'>;
  private readonly durations: Histogram<'action'>;
  private readonly running: Gauge;

  constructor(registry: Registry) {
    // A second mount, or the next application of a test run, finds them in the registry and counts on.
    const metric = <Metric>(name: string, create: (where: { name: string; registers: Registry[] }) => Metric): Metric =>
      (registry.getSingleMetric(name) as Metric | undefined) ?? create({ name, registers: [registry] });
    this.calls = metric(
      'gitlab_mcp_calls_total',
      (where) => new Counter({ ...where, help: 'Calls that have ended', labelNames: ['action', 'outcome'] }),
    );
    this.durations = metric(
      'gitlab_mcp_call_duration_seconds',
      (where) => new Histogram({ ...where, help: 'How long calls took', labelNames: ['action'], buckets: SECONDS }),
    );
    this.running = metric('gitlab_mcp_running_calls', (where) => new Gauge({ ...where, help: 'Calls under way' }));
  }

  around({ parent, batch }: Invocation, proceed: () => Promise<JsonObject>): Promise<JsonObject> {
    if (parent ?? batch) return proceed();
    this.running.inc();
    return proceed().finally(() => this.running.dec());
  }

  ended({ action = 'unknown', via, outcome, durationMs }: CallRecord): void {
    if (via) return;
    this.calls.inc({ action, outcome });
    this.durations.observe({ action }, durationMs / 1000);
  }
}
