import { resolve } from 'node:path';
import { nearest } from '../core/common/text.js';
import { ConfigError } from './config.js';
import { readEnvFile } from './env-file.js';
import { variableFor, variableOf } from './option-names.js';
import { OPTION_ENTRIES, type OptionName } from './options.js';
import { homeEnvFile } from './settings-files.js';
import { UNSUPPORTED_FLAGS } from './unsupported.js';

export type Variables = Readonly<Record<string, string | undefined>>;
export type Written = Partial<Record<OptionName, string>>;

const KNOWN = new Map(OPTION_ENTRIES.map(([name]) => [variableOf(name), name]));

/** Without one of these the server would do more than its operator meant, so they are known under any prefix. */
const GUARDS = (['readOnly', 'safeMode', 'excludeTools', 'allowedProjects'] as const).map(variableOf);

/** Node and the proxy library read these from the process, where a file's variables never get. */
const ENVIRONMENT_ONLY = /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|GITLAB_MCP_ENV_FILE)$/i;

/** The options that the variables set. An empty variable counts as unset. */
export function readVariables(variables: Variables): Written {
  const written: Written = {};
  for (const [variable, value] of Object.entries(variables)) {
    if (!value?.trim()) continue;
    const name = KNOWN.get(variable);
    if (name) written[name] = value;
    else if (!isFromKubernetes(variable, value)) refuseIfMeantForUs(variable, variables);
  }
  return written;
}

export function variablesIn(file: string, environment: Variables): Variables {
  const variables = readEnvFile(file);
  for (const [variable, value] of Object.entries(variables)) {
    if (value && ENVIRONMENT_ONLY.test(variable) && environment[variable] === undefined)
      throw new ConfigError(`${variable} has no effect in ${file}. Set it in the server's environment.`);
    // Any other file may have come with a project, as `--env-file=.env` does.
    if (value && variable === variableOf('tokenCommand') && resolve(file) !== homeEnvFile())
      throw new ConfigError(
        `${file} may not set ${variable}, which runs a program. Use the flag, or ${homeEnvFile()}.`,
      );
    const guard = value && GUARDS.find((known) => known.endsWith(`_MCP_${variable.toUpperCase()}`));
    if (guard) throw unknown(variable, guard);
  }
  return variables;
}

/** For when no instance is named: the token of the one that was meant would go to gitlab.com. */
export function refuseOtherNamesForUrl(variables: Variables): void {
  for (const [variable, value] of Object.entries(variables)) {
    const namesInstance = /^GITLAB_?((API|BASE|SERVER|INSTANCE)_)?(URL|URI|HOST)$/i.test(variable) && value?.trim();
    if (namesInstance && !/^(https:\/\/)?gitlab\.com(\/|$)/.test(namesInstance)) throw unknown(variable, 'GITLAB_URL');
  }
}

/** Kubernetes sets these in every pod for a service named gitlab-mcp, or gitlab-mcp-redis. */
function isFromKubernetes(variable: string, value: string): boolean {
  return /_SERVICE_(HOST|PORT)|_PORT_\d+_/.test(variable) || (variable.endsWith('_PORT') && value.includes('://'));
}

function refuseIfMeantForUs(variable: string, variables: Variables): void {
  const spelling = variable.trim().toUpperCase().replace(/\W/g, '_');
  if (!/^(GITLAB|MCP)|_MCP_/.test(spelling)) return;
  if (KNOWN.has(spelling)) {
    const isOurs = spelling.startsWith('GITLAB_MCP_');
    if (isOurs || variables[spelling] === undefined) throw unknown(variable, spelling);
    return;
  }
  if (UNSUPPORTED_FLAGS.some((flag) => variableFor(flag) === spelling))
    throw new ConfigError(`${variable} is not supported by this server. Unset it.`);
  const guard = GUARDS.find((known) => isOtherNameFor(known, spelling));
  if (guard && variables[guard] === undefined) throw unknown(variable, guard);
  const ours = [...KNOWN.keys()].filter((known) => known.startsWith('GITLAB_MCP_'));
  const meant = nearest(spelling, ours, 2);
  if (meant || spelling.startsWith('GITLAB_MCP_')) throw unknown(variable, meant);
}

/** Such as GITLAB_READ_ONLY_MODE or MCP_READONLY. */
function isOtherNameFor(known: string, variable: string): boolean {
  const stem = (name: string): string => name.replaceAll('_', '').replace(/^(GITLAB)?(MCP)?/, '');
  return stem(variable).startsWith(stem(known).replace(/S$/, ''));
}

function unknown(variable: string, meant?: string): ConfigError {
  const advice = meant ? `Did you mean ${meant}?` : 'Unset or rename it; --help lists the variables.';
  return new ConfigError(`Unknown variable ${variable}. ${advice}`);
}
