import type { JsonObject } from '../common/json.js';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** The message of an audit line. */
export const AUDIT = 'audit';

/** An operator who quietens the log does not mean to lose the record of writes. */
export function isLogged(level: LogLevel, message: string, threshold: LogLevel): boolean {
  return message === AUDIT || LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(threshold);
}

export abstract class Log {
  abstract write(level: LogLevel, message: string, fields?: JsonObject): void;
}
