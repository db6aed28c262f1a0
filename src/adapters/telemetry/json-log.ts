import type { JsonObject } from '../../core/common/json.js';
import { isLogged, Log, type LogLevel } from '../../core/ports/log.js';

/** One JSON object a line, on stderr: on stdio, stdout belongs to the protocol. */
export class JsonLog extends Log {
  constructor(private readonly threshold: LogLevel) {
    super();
  }

  write(level: LogLevel, message: string, fields?: JsonObject): void {
    if (!isLogged(level, message, this.threshold)) return;
    process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), level, message, ...fields })}\n`);
  }
}
