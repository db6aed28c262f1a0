import type { JsonObject } from '../../core/common/json.js';
import { isLogged, Log, type LogLevel } from '../../core/ports/log.js';
import { withSourceFrames } from './source-frames.js';

/** What may wait for a reader of stderr that has fallen behind. Past that, lines are dropped. */
const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

/** Lines that stderr did not take, and that no later line has told of. */
let lost = 0;

/** One JSON object a line, on stderr: on stdio, stdout belongs to the protocol. */
export class JsonLog extends Log {
  constructor(private readonly threshold: LogLevel) {
    super();
  }

  write(level: LogLevel, message: string, fields?: JsonObject): void {
    if (!isLogged(level, message, this.threshold)) return;
    if (process.stderr.writableLength > MAX_BACKLOG_BYTES) return void lost++;
    const count = lost;
    lost = 0;
    const notice = count > 0 ? line('error', 'log lines were lost', { count }) : '';
    process.stderr.write(notice + line(level, message, fields), (error) => {
      if (error) lost += count + 1;
    });
  }
}

function line(level: LogLevel, message: string, fields?: JsonObject): string {
  const entry = { time: new Date().toISOString(), level, message, ...fields };
  return `${JSON.stringify(entry, level === 'error' ? mapStacks : undefined)}\n`;
}

function mapStacks(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? withSourceFrames(value) : value;
}
