import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { parseEnv } from 'node:util';
import { messageOf } from '../core/common/errors.js';
import { didYouMean, nearest, quote } from '../core/common/text.js';
import { ConfigError, resolveConfig } from './config.js';
import { type Config, flagOf, OPTION_ENTRIES, type OptionName, variableFor, variableOf } from './options.js';
import { UNSUPPORTED_FLAGS } from './unsupported.js';
import { boolean, folders, list } from './values.js';

type Variables = Readonly<Record<string, string | undefined>>;
type Written = Partial<Record<OptionName, string>>;

const FLAGS = new Map(OPTION_ENTRIES.filter(([, option]) => !option.secret).map((entry) => [flagOf(entry[0]), entry]));

/** A flag wins over a variable, a variable over an env file, and that over the default. */
export function readCommandLine(args: readonly string[], environment: Variables): { config: Config; written: Written } {
  const flags = readFlags(args);
  const envFile = flags.envFile ?? environment[variableOf('envFile')];
  const homeFile = join(homedir(), '.gitlab-mcp-server.env');
  const written = {
    ...(existsSync(homeFile) && readVariables(readEnvFile(homeFile))),
    ...(envFile && readVariables(readEnvFile(envFile))),
    ...readVariables(environment),
    ...flags,
  };
  if (flags.http !== undefined && flags.transport === undefined) delete written.transport;
  const sourceOf = (name: OptionName): string =>
    name in written && !(name in flags) ? variableOf(name) : flagOf(name);
  return { config: resolveConfig(written, sourceOf), written };
}

function readFlags(args: readonly string[]): Written {
  const flags: Written = {};
  for (const rest = [...args]; rest.length > 0;) {
    const [, typed, inline] = /^--?([^=]+)(?:=(.*))?$/s.exec(rest.shift() ?? '') ?? [];
    if (typed === undefined) {
      // The word is not repeated: it may be a token.
      throw new ConfigError(
        `Argument ${args.length - rest.length} is not a flag. A true-or-false flag takes its value after "=", as in --stateless=false.`,
      );
    }
    const flag = `--${typed}`;
    const [name, option] = FLAGS.get(flag) ?? refuseFlag(flag);
    const value = inline ?? (option.kind === boolean ? 'true' : rest.shift());
    if (value === undefined || (inline === undefined && value.startsWith('-')))
      throw new ConfigError(`${flag} needs a value: ${option.kind.expected}.`);
    // A repeated list adds to the earlier one: dropping an exclusion silently would be dangerous.
    const isList = option.kind === list || option.kind === folders;
    flags[name] = isList && flags[name] ? [flags[name], value].join(option.kind === list ? ',' : delimiter) : value;
  }
  return flags;
}

function refuseFlag(flag: string): never {
  const secret = OPTION_ENTRIES.find(([name]) => [flagOf(name), flagOf(`gitlab-${name}`)].includes(flag));
  if (secret)
    throw new ConfigError(`${flag} would show in the process list. Set the variable ${variableOf(secret[0])}.`);
  if (UNSUPPORTED_FLAGS.includes(flag))
    throw new ConfigError(`${flag} is not supported by this server. Remove it; --help lists the flags.`);
  throw new ConfigError(`Unknown flag ${quote(flag)}.${didYouMean(flag, FLAGS.keys())} --help lists the flags.`);
}

function readVariables(variables: Variables): Written {
  const known = new Map(OPTION_ENTRIES.map(([name]) => [variableOf(name), name]));
  const written: Written = {};
  for (const [variable, value] of Object.entries(variables)) {
    if (!variable.startsWith('GITLAB_') || !value?.trim()) continue;
    const name = known.get(variable);
    if (name) written[name] = value;
    else if (variable.startsWith('GITLAB_MCP_')) refuseIfMeantForUs(variable, known.keys());
  }
  return written;
}

/** Other names pass: Kubernetes sets GITLAB_MCP_PORT and the like for a service of that name. */
function refuseIfMeantForUs(variable: string, known: Iterable<string>): void {
  if (UNSUPPORTED_FLAGS.some((flag) => variableFor(flag) === variable))
    throw new ConfigError(`${variable} is not supported by this server. Unset it.`);
  const meant = nearest(variable, known, 2);
  if (meant) throw new ConfigError(`Unknown variable ${variable}. Did you mean ${meant}?`);
}

function readEnvFile(file: string): Variables {
  try {
    return parseEnv(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new ConfigError(`The env file cannot be read: ${messageOf(error)}`);
  }
}
