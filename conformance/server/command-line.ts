import { parseArgsStringToArgv } from 'string-argv';
import type { Command } from '../wire/process.js';

/** Splits a command into words as a shell would, and takes the `NAME=value` words at its start as variables. */
export function parseCommand(line: string): Command {
  const words = parseArgsStringToArgv(line);
  const program = words.findIndex((word) => !/^[A-Z_][A-Z\d_]*=/.test(word));
  if (program < 0) throw new Error('a command needs a program to run');
  const variables = words.slice(0, program).map((word) => word.split(/=(.*)/s) as [string, string]);
  return {
    argv: words.slice(program),
    env: Object.fromEntries(variables.map(([name, value]) => [name, value.replace(/^(["'])(.*)\1$/s, '$2')])),
  };
}
