import type { LoggerService, NestApplicationOptions } from '@nestjs/common';
import { JsonLog } from '../adapters/telemetry/json-log.js';
import type { Config } from '../config/options.js';

/** Nest's own logger writes to stdout. Its messages become JSON on stderr, and a failed start is left to our caller. */
export function nestOptions(config: Config): NestApplicationOptions {
  const log = new JsonLog(config.logLevel);
  const debug = (message: unknown): void => log.write('debug', String(message));
  const logger: LoggerService = { log: debug, warn: debug, error: debug };
  return { logger, abortOnError: false, bodyParser: false };
}
