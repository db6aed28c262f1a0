import type { CallRecord } from './record.js';
import type { CallHook } from './hook.js';
import { AUDIT, type Log } from '../ports/log.js';

/** One line for each attempt to change something, however it ended. */
export class AuditLog implements CallHook {
  constructor(private readonly log: Log) {}

  ended(record: CallRecord): void {
    if (record.kind === undefined || record.kind === 'read') return;
    const { durationMs, ...facts } = record;
    this.log.write('info', AUDIT, { ...facts, duration_ms: durationMs });
  }
}
