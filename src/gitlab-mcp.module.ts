import { type DynamicModule, Module } from '@nestjs/common';
import { configOf, type GitLabMcpOptions } from './config/module-options.js';
import { type ASYNC_OPTIONS_TYPE, ConfigurableModuleClass, type MountOptions } from './gitlab-mcp.module-definition.js';

/** For `useClass` and `useExisting`. */
export interface GitLabMcpOptionsFactory {
  createGitLabMcpOptions(): GitLabMcpOptions | Promise<GitLabMcpOptions>;
}

export type GitLabMcpAsyncOptions = typeof ASYNC_OPTIONS_TYPE;

/** Mounts the GitLab MCP server in a Nest application, with `forRoot` or `forRootAsync`. */
@Module({})
export class GitLabMcpModule extends ConfigurableModuleClass {
  static override forRoot({ path, imports, providers, ...options }: GitLabMcpOptions & MountOptions): DynamicModule {
    // So that the stack of a mistake leads to the line that made it.
    configOf(options);
    return super.forRoot({ path, imports, providers, ...options });
  }
}
