import type { Registry } from 'prom-client';
import { ConfigError, resolveConfig } from './config.js';
import { type Config, type GivenOptions, type OptionName, OPTIONS } from './options.js';
import { isObject } from '../core/common/json.js';
import type { CallHook } from '../core/call/hook.js';

/** These describe the process, which in a host is the host's own. */
const EXECUTABLE_ONLY = [
  'token',
  'tokenCommand',
  'loginClientUid',
  'demo',
  'envFile',
  'transport',
  'http',
  'httpAddr',
  'metricsAddr',
  'stdioMaxLineBytes',
] as const satisfies OptionName[];

export interface GitLabCredential {
  /** The application's own id for the user. It keeps callers apart even where they share a token, and is logged. */
  readonly id: string | number;
  /** The GitLab token that this user's calls run with. Only a server without GitLab needs none. */
  readonly token?: string;
}

/** The options that only code can give. */
export interface HostExtensions {
  /**
   * Says who a request is from, in place of the token in its headers. It gets the framework's request after the
   * guards have run. `undefined` answers 401, and an `HttpException` answers with its own status.
   */
  credential?(request: unknown): GitLabCredential | undefined | Promise<GitLabCredential | undefined>;
  /** Veto or audit calls. The first is the outermost. */
  readonly hooks?: readonly CallHook[];
  /** The prom-client registry that gets the metrics. Without one, none are kept. */
  readonly metrics?: Pick<Registry, 'registerMetric' | 'getSingleMetric'>;
}

type SharedOptions = Omit<GivenOptions, (typeof EXECUTABLE_ONLY)[number] | 'gitlabUrl'>;

/** The executable's flags in camel case, each as its typed value or as the flag's text, and what only code can give. */
export interface GitLabMcpOptions extends SharedOptions, HostExtensions {
  /** `false` for a server with no GitLab, which has only the application's own actions. */
  readonly gitlabUrl: string | false;
}

/** Throws a `ConfigError` for any mistake in the options. */
export function configOf(options: GitLabMcpOptions): Config {
  if (!isObject(options)) throw new ConfigError('The options must be an object. Does the factory return them?');
  const ofMount = ['path', 'imports', 'providers'].find((name) => name in options);
  if (ofMount) throw new ConfigError(`${ofMount} goes beside the factory of forRootAsync, not in what it returns.`);
  refuseInherited(options, Object.keys(OPTIONS));
  // eslint-disable-next-line @typescript-eslint/no-unused-vars, @typescript-eslint/unbound-method
  const { credential, hooks, metrics, gitlabUrl, ...given } = options;
  const misplaced = EXECUTABLE_ONLY.find((name) => name in given);
  if (misplaced) {
    const advice = misplaced === 'token' ? 'Supply tokens with credential.' : 'Remove it.';
    throw new ConfigError(`${misplaced} is an option of the gitlab-mcp executable, not of the module. ${advice}`);
  }
  // A default would send the tokens of a company's own GitLab to gitlab.com.
  if (!gitlabUrl && gitlabUrl !== false)
    throw new ConfigError('gitlabUrl is required: name the GitLab instance, or give false for none.');
  // A class in place of its instance would veto nothing.
  if (hooks?.some((hook) => !hook?.around && !hook?.ended))
    throw new ConfigError(
      'Each of hooks must be an object with around or ended. For a class, inject its instance with forRootAsync.',
    );
  // A host serves other people, so it gets the defaults of HTTP: no local paths, and limits for each caller.
  const config = resolveConfig({ ...given, ...(gitlabUrl && { gitlabUrl }), transport: 'http' });
  if (credential && config.authMode === 'oauth')
    throw new ConfigError('credential and authMode "oauth" each say who a caller is. Give one of them.');
  return gitlabUrl ? config : withoutGitLab(config);
}

function withoutGitLab(config: Config): Config {
  const needsGitLab = [
    config.authMode === 'oauth' && 'authMode "oauth"',
    config.allowedProjects.length > 0 && 'allowedProjects',
    config.defaultProject !== undefined && 'defaultProject',
  ].find(Boolean);
  if (needsGitLab) throw new ConfigError(`${needsGitLab} has no effect when gitlabUrl is false. Remove it.`);
  return { ...config, gitlabUrl: '', ignoreScopes: true };
}

export const MODULE_OPTION_NAMES: readonly string[] = [...Object.keys(OPTIONS), 'credential', 'hooks', 'metrics'];

/** Options are copied, which would lose the getters and methods of a class. */
export function refuseInherited(options: object, names: readonly string[]): void {
  const inherited = names.find((name) => name in options && !Object.hasOwn(options, name));
  if (inherited)
    throw new ConfigError(`${inherited} is a getter or method of a class. Give the options as a plain object.`);
}
