import { Logger } from '@nestjs/common';
import type { JsonObject } from '../../core/common/json.js';
import { isLogged, Log, type LogLevel } from '../../core/ports/log.js';

/** Writes to whichever logger the application uses. The fields are part of the text, which every logger keeps whole. */
export class NestLog extends Log {
  private readonly logger = new Logger('GitLabMcp');

  constructor(private readonly threshold: LogLevel) {
    super();
  }

  write(level: LogLevel, message: string, fields?: JsonObject): void {
    if (!isLogged(level, message, this.threshold)) return;
    this.logger[level === 'info' ? 'log' : level](fields ? `${message} ${JSON.stringify(fields)}` : message);
  }
}
