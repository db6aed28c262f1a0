import type { FactoryProvider, ModuleMetadata, Provider } from '@nestjs/common';
import type { Registry } from 'prom-client';
import { ConfigError, resolveConfig } from '../config/config.js';
import { type Config, type GivenOptions, type OptionName } from '../config/options.js';
import type { CallHook } from '../core/call/hook.js';

/** These describe the process, which in a host is the host's own. */
const EXECUTABLE_ONLY = [
  'token',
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
  /** The GitLab token that this user's calls run with. */
  readonly token: string;
}

/** The executable's flags in camel case, each as its typed value or as the flag's text, and what only code can give. */
export interface GitLabMcpOptions extends Omit<GivenOptions, (typeof EXECUTABLE_ONLY)[number]> {
  readonly gitlabUrl: string;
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

export interface MountOptions {
  /** The MCP route, `mcp` by default; `false` for none. */
  readonly path?: string | string[] | false;
  /** The modules that export what `inject` and `providers` need. */
  readonly imports?: ModuleMetadata['imports'];
  /** Replacements for ports, such as `{ provide: Clock, useClass: MyClock }`. */
  readonly providers?: Provider[];
}

export interface GitLabMcpAsyncOptions extends MountOptions {
  readonly inject?: FactoryProvider['inject'];
  useFactory(...injected: never[]): GitLabMcpOptions | Promise<GitLabMcpOptions>;
}

export interface Setup extends Pick<GitLabMcpOptions, 'credential' | 'hooks' | 'metrics'> {
  readonly config: Config;
  /** Only the executable has one. */
  readonly onChunkSpent?: (bytes: number) => void;
}

export function setupOf(options: GitLabMcpOptions): Setup {
  const { credential, hooks, metrics, ...given } = options as Omit<Setup, 'config'> & GivenOptions;
  const misplaced = EXECUTABLE_ONLY.find((name) => name in given);
  if (misplaced) {
    const advice = misplaced === 'token' ? 'Supply tokens with credential.' : 'Remove it.';
    throw new ConfigError(`${misplaced} is an option of the gitlab-mcp executable, not of the module. ${advice}`);
  }
  // A default would send the tokens of a company's own GitLab to gitlab.com.
  if (given.gitlabUrl === undefined) throw new ConfigError('gitlabUrl is required: name the GitLab instance.');
  // A class in place of its instance would veto nothing.
  if (hooks?.some((hook) => !hook?.around && !hook?.ended))
    throw new ConfigError(
      'Each of hooks must be an object with around or ended. For a class, inject its instance with forRootAsync.',
    );
  // A host serves other people, so it gets the defaults of HTTP: no local paths, and limits for each caller.
  const config = resolveConfig({ ...given, transport: 'http' });
  if (credential && config.authMode === 'oauth')
    throw new ConfigError('credential and authMode "oauth" each say who a caller is. Give one of them.');
  return { config, credential: credential?.bind(options), hooks, metrics };
}
