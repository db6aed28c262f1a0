import { Inject, Injectable, Logger } from '@nestjs/common';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import type { JsonObject } from '../../core/common/json.js';
import { isLogged, Log, type LogLevel } from '../../core/ports/log.js';

/** Writes to whichever logger the application uses. */
@Injectable()
export class NestLog extends Log {
  private readonly logger = new Logger('GitLabMcp');

  constructor(@Inject(CONFIG) private readonly config: Config) {
    super();
  }

  write(level: LogLevel, message: string, fields?: JsonObject): void {
    if (!isLogged(level, message, this.config.logLevel)) return;
    // One object, since loggers drop or misread a second argument. pino reads its text from msg, winston from message.
    this.logger[level === 'info' ? 'log' : level](fields ? { msg: message, message, ...fields } : message);
  }
}
