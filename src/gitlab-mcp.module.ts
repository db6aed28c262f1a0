import { type DynamicModule, Module, type Provider } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { GitLabMcpServer } from './adapters/mcp/gitlab-mcp-server.js';
import { Cluster } from './core/ports/cluster.js';
import { BodyLimit } from './adapters/mcp/http/body-limit.js';
import { Lifecycle } from './nest/lifecycle.js';
import { mcpController } from './adapters/mcp/http/mcp.controller.js';
import {
  type GitLabMcpAsyncOptions,
  type GitLabMcpOptions,
  type MountOptions,
  setupOf,
} from './nest/module-options.js';
import { OAuthMetadataRoute } from './adapters/auth/oauth-metadata-route.js';
import { ProvidedActions } from './nest/provided-actions.js';
import { PATHS, SETUP } from './nest/tokens.js';
import { PORTS, SERVICES } from './nest/wiring.js';

/** Mounts the GitLab MCP server in a Nest application. */
@Module({})
export class GitLabMcpModule {
  static forRoot({ path, imports, providers, ...options }: GitLabMcpOptions & MountOptions): DynamicModule {
    return mount({ provide: SETUP, useValue: setupOf(options) }, { path, imports, providers });
  }

  /** For options that need the application's own services. */
  static forRootAsync(options: GitLabMcpAsyncOptions): DynamicModule {
    const useFactory = async (...injected: never[]): Promise<unknown> => setupOf(await options.useFactory(...injected));
    return mount({ provide: SETUP, inject: options.inject, useFactory }, options);
  }
}

export function mount(setup: Provider, { path = 'mcp', imports = [], providers = [] }: MountOptions): DynamicModule {
  const hasRoute = path !== false;
  return {
    module: GitLabMcpModule,
    imports: [DiscoveryModule, ...imports],
    controllers: hasRoute ? [mcpController(path)] : [],
    providers: [
      setup,
      ...PORTS,
      ...SERVICES,
      ...(hasRoute ? [{ provide: PATHS, useValue: [path].flat() }, BodyLimit] : []),
      ProvidedActions,
      OAuthMetadataRoute,
      Lifecycle,
      ...providers,
    ],
    exports: [GitLabMcpServer, Lifecycle, Cluster],
  };
}
