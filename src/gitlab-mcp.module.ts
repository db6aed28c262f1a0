import { type DynamicModule, Module } from '@nestjs/common';
import { ConfigError } from './config/config.js';
import { configOf, type GitLabMcpOptions, MODULE_OPTION_NAMES, refuseInherited } from './config/module-options.js';
import { type ASYNC_OPTIONS_TYPE, ConfigurableModuleClass, type MountOptions } from './gitlab-mcp.module-definition.js';

/** For `useClass` and `useExisting`. */
export interface GitLabMcpOptionsFactory {
  createGitLabMcpOptions(): GitLabMcpOptions | Promise<GitLabMcpOptions>;
}

export type GitLabMcpAsyncOptions = typeof ASYNC_OPTIONS_TYPE;

/** Mounts the GitLab MCP server in a Nest application, with `forRoot` or `forRootAsync`. */
@Module({})
export class GitLabMcpModule extends ConfigurableModuleClass {
  static override forRoot(given: GitLabMcpOptions & MountOptions): DynamicModule {
    refuseInherited(given, MODULE_OPTION_NAMES);
    const { path, imports, providers, ...options } = given;
    // So that the stack of a mistake leads to the line that made it.
    configOf(options);
    return super.forRoot({ path, imports, providers, ...options });
  }

  static override forRootAsync(options: GitLabMcpAsyncOptions): DynamicModule {
    const misplaced = MODULE_OPTION_NAMES.find((name) => name in options);
    if (misplaced) throw new ConfigError(`${misplaced} has no effect beside the factory. Return it from the factory.`);
    return super.forRootAsync(options);
  }
}
