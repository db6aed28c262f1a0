import { lstatSync } from 'node:fs';
import { didYouMean, quote } from '../core/common/text.js';
import { ConfigError, resolveConfig } from './config.js';
import { flagOf, variableOf } from './option-names.js';
import { type Config, OPTION_ENTRIES, type OptionName, OPTIONS } from './options.js';
import { homeEnvFile } from './settings-files.js';
import { UNSUPPORTED_FLAGS } from './unsupported.js';
import { boolean, instanceUrl } from './values.js';
import { readVariables, refuseOtherNamesForUrl, type Variables, variablesIn, type Written } from './variables.js';

const FLAGS = new Map(OPTION_ENTRIES.filter(([, option]) => !option.secret).map((entry) => [flagOf(entry[0]), entry]));

/** A person's own. A login needs no place here: it is stored under its URL. */
const CREDENTIALS = ['token', 'tokenCommand', 'extraHeaders', 'clientCertFile'] as const;

/** A flag wins over a variable, a variable over an env file, and that over the default. */
export function readCommandLine(args: readonly string[], environment: Variables): { config: Config; written: Written } {
  const flags = readFlags(args);
  const envFile = flags.envFile ?? environment[variableOf('envFile')];
  const files = [isThere(homeEnvFile()) ? homeEnvFile() : undefined, envFile];
  const sources = [...files.map((file) => (file ? variablesIn(file, environment) : {})), environment];
  const [home = {}, file = {}, variables = {}] = sources.map(readVariables);
  const written = [home, file, variables, flags].reduce(override);
  const sourceOf = (name: OptionName): string =>
    !FLAGS.has(flagOf(name)) || (name in written && !(name in flags)) ? variableOf(name) : flagOf(name);
  const config = resolveConfig(written, sourceOf);
  if (written.gitlabUrl === undefined && !config.demo) sources.forEach(refuseOtherNamesForUrl);
  const stray = config.demo ? undefined : redirectedCredential(home, file, { ...variables, ...flags });
  if (stray) {
    throw new ConfigError(
      `${envFile} sets GITLAB_URL to ${config.gitlabUrl}, but ${sourceOf(stray)} is set elsewhere and may be for another GitLab. Name the one that you mean with --gitlab-url.`,
    );
  }
  return { config, written };
}

/** An `--env-file` may have come with a project, so it alone does not decide where the user's own credentials go. */
function redirectedCredential(home: Written, file: Written, above: Written): OptionName | undefined {
  if (file.gitlabUrl === undefined || above.gitlabUrl !== undefined) return undefined;
  if (instanceUrl.read(file.gitlabUrl) === instanceUrl.read(home.gitlabUrl ?? OPTIONS.gitlabUrl.default))
    return undefined;
  return CREDENTIALS.find((name) => above[name] ?? (file[name] ? undefined : home[name]));
}

/** A link that leads nowhere is there, and is then reported as unreadable. */
function isThere(file: string): boolean {
  try {
    return Boolean(lstatSync(file));
  } catch {
    return false;
  }
}

/** `http` and `transport` are one setting, so either replaces both. */
function override(lower: Written, higher: Written): Written {
  const merged = { ...lower, ...higher };
  if (higher.http !== undefined && higher.transport === undefined) delete merged.transport;
  if (higher.transport !== undefined && higher.http === undefined) delete merged.http;
  return merged;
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
    // An empty value comes from an unset shell variable, and would lift what a variable or an env file sets.
    if (!value?.trim() || (inline === undefined && value.startsWith('-')))
      throw new ConfigError(`${flag} needs a value: ${option.kind.expected}.`);
    const earlier = flags[name];
    const { separator } = option.kind;
    // Of other repeated flags the last counts, but no guard may be lost that way.
    const isSingle = option.kind === boolean || name === 'envFile';
    if (isSingle && earlier !== undefined && option.kind.read(earlier) !== option.kind.read(value))
      throw new ConfigError(`${flag} is given twice, with different values. Keep one.`);
    flags[name] = separator && earlier ? earlier + separator + value : value;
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
