import type { JsonObject } from '../json.js';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export abstract class Log {
  abstract write(level: LogLevel, message: string, fields?: JsonObject): void;
}
