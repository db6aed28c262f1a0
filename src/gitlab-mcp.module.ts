import { type DynamicModule, Module, type Provider } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { GitLabMcpServer } from './adapters/mcp/gitlab-mcp-server.js';
import { resolveConfig } from './config/config.js';
import type { Config, GivenOptions } from './config/options.js';
import { Cluster } from './core/ports/cluster.js';
import { Lifecycle } from './nest/lifecycle.js';
import { mcpController } from './nest/mcp.controller.js';
import { OAuthMetadataRoute } from './nest/oauth-metadata-route.js';
import { ProvidedActions } from './nest/provided-actions.js';
import { CONFIG } from './nest/tokens.js';
import { PORTS, SERVICES } from './nest/wiring.js';

export interface GitLabMcpOptions extends GivenOptions {
  readonly gitlabUrl: string;
}

export interface MountOptions {
  /** The MCP route, `mcp` by default; `false` for none. */
  readonly path?: string | string[] | false;
  /** Replacements for ports, such as `{ provide: Clock, useValue: ... }`. */
  readonly providers?: Provider[];
}

@Module({})
export class GitLabMcpModule {
  static forRoot({ path, providers, ...options }: GitLabMcpOptions & MountOptions): DynamicModule {
    // A host serves other people, so local paths are off unless it says otherwise.
    return mount(resolveConfig({ transport: 'http', ...options }), { path, providers });
  }
}

export function mount(config: Config, { path = 'mcp', providers = [] }: MountOptions): DynamicModule {
  return {
    module: GitLabMcpModule,
    imports: [DiscoveryModule],
    controllers: path === false ? [] : [mcpController(path)],
    providers: [
      { provide: CONFIG, useValue: config },
      ...PORTS,
      ...SERVICES,
      ProvidedActions,
      OAuthMetadataRoute,
      Lifecycle,
      ...providers,
    ],
    exports: [GitLabMcpServer, Lifecycle, Cluster],
  };
}
