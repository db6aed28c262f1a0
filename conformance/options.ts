/** Reading the command line's values, and the options that several commands share. */
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseArgsStringToArgv } from 'string-argv';
import { type Mode, MODE_NAMES } from './session/modes.js';
import { isObject, type Json, parseJson, REVISIONS } from './wire/messages.js';

function refuse(why: string): never {
  throw new InvalidArgumentError(why);
}

export function httpUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : refuse('Expected a URL that starts with http:// or https://.');
}

export function jsonObject(text: string): Json {
  const value = parseJson(text);
  return isObject(value) ? value : refuse(`Expected a JSON object, such as '{"count": 5}'.`);
}

export const between =
  (least: number, most: number) =>
  (text: string): number =>
    Number(text) >= least && Number(text) <= most
      ? Number(text)
      : refuse(`Expected a number from ${least} to ${most}.`);

const oneOf = <T extends string>(allowed: readonly T[], text: string): T =>
  allowed.find((each) => each === text.trim().toLowerCase()) ?? refuse(`Expected one of ${allowed.join(', ')}.`);

/** For an option that takes a list, with commas or by being repeated. */
export const someOf =
  <T extends string>(allowed: readonly T[]) =>
  (text: string, earlier: T[] = []): T[] => [
    ...new Set([...earlier, ...text.split(',').map((each) => oneOf(allowed, each))]),
  ];

export function launchCommand(text: string, earlier: [Mode, string[]][] = []): [Mode, string[]][] {
  const [, mode = '', command = ''] = /^([^=]*)=(.*\S.*)$/s.exec(text) ?? refuse('Expected MODE=COMMAND.');
  return [...earlier, [oneOf(MODE_NAMES, mode), parseArgsStringToArgv(command)]];
}

/** Not a parser for commander, whose error would repeat the value, credential and all. */
export function headersOf(lines: string[] = []): Record<string, string> {
  const entries = lines.map((line) => {
    const [name = '', value] = line.split(/:(.*)/s).map((part) => part.trim());
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value as string);
    } catch {
      throw new Error('--header takes "Name: value", on one line');
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries) as Record<string, string>;
}

export interface TargetFlags {
  url?: URL;
  header?: string[];
}

export const withTarget = (command: Command): Command =>
  command
    .option('--url <url>', 'a server on Streamable HTTP; for stdio, give its command after --', httpUrl)
    .option('--header <line>', 'an HTTP header, as "Name: value"', (line, all: string[] = []) => [...all, line]);

export interface JudgingFlags extends TargetFlags {
  revision?: string[];
  timeout: number;
  junit?: string;
  json?: string;
  html?: string;
  trace?: string;
}

export const DEFAULT_REVISIONS = ['2025-11-25', '2026-07-28'];

export const withJudging = (command: Command, timeout: number): Command =>
  withTarget(command)
    .option('--revision <list>', `protocol revisions (default: ${DEFAULT_REVISIONS.join()})`, someOf(REVISIONS))
    .addOption(
      new Option('--timeout <seconds>', 'the longest wait for anything').argParser(between(0.1, 3600)).default(timeout),
    )
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--json <file>', 'write a JSON report')
    .option('--html <file>', 'write an HTML report, with a timeline of each call')
    .option('--trace <file>', 'write every MCP message, one JSON object a line');
