import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse } from 'dotenv';
import { messageOf } from '../core/common/errors.js';
import { ConfigError } from './config.js';

const BLANK_OR_COMMENT = /^\s*(#|$)/;
const OUR_NAME = /^GITLAB_/i;
const OUR_ASSIGNMENT = /GITLAB_(MCP_\w+|URL|TOKEN)\s*=/i;

/** The variables of an env file, in UTF-8 or in the encoding that its byte order mark names. */
export function readEnvFile(file: string): Record<string, string> {
  let text: string;
  try {
    text = legacyHookDecode(readFileSync(file));
  } catch (error) {
    throw new ConfigError(`The env file cannot be read: ${messageOf(error)}`);
  }
  const variables = parse(text);
  // The parser passes over what it cannot read, so each line must be found again in its result.
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const problem = BLANK_OR_COMMENT.test(line) ? undefined : problemWith(line, variables);
    // The line is not repeated: it may hold a token.
    if (problem) throw new ConfigError(`Line ${index + 1} of ${file} ${problem}.`);
  }
  return variables;
}

function problemWith(line: string, variables: Record<string, string>): string | undefined {
  const [name, value = ''] = Object.entries(parse(line))[0] ?? [];
  if (name === undefined) {
    const content = line.trim().replace(/["'`]\s*(#.*)?$/, '');
    const continuesValue = Object.values(variables).some((whole) => whole.includes('\n') && whole.includes(content));
    return continuesValue && !/GITLAB_/i.test(line) ? undefined : 'is not of the form NAME=value';
  }
  if (OUR_ASSIGNMENT.test(value)) return 'holds two settings. Give each a line of its own';
  // Other programs may share the file.
  if (!OUR_NAME.test(name)) return undefined;

  const whole = variables[name];
  if (whole === undefined) return `sets ${name} inside a quote that an earlier line left open`;
  if (/^["'`]/.test(value)) return `does not close the quote around the value of ${name}. Keep it on one line`;
  if (whole !== value) return `sets ${name}, which a later line sets to something else. Keep one`;
  if (line.includes(`${value || '='}#`)) return `has a # that would cut the value of ${name}. Put the value in quotes`;
  if (/[\r\n]/.test(value)) return `has \\n or \\r in double quotes, a line break in ${name}. Use single quotes`;
  if (value.includes('\ufffd')) return 'is not UTF-8. Save the file as UTF-8';
  return undefined;
}
