import { ConfigurableModuleBuilder, type DynamicModule, type ModuleMetadata, type Provider } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { HostModule } from './adapters/host/host.module.js';
import { HttpModule } from './adapters/mcp/http/http.module.js';
import type { GitLabMcpOptions } from './config/module-options.js';
import { OptionsModule } from './config/options.module.js';
import { ScopeCheck } from './modules/scope-check.js';
import { isReplacement, ServerModule } from './modules/server.module.js';
import { StartupChecks } from './modules/startup-checks.js';

/** The options that shape the module itself, and so cannot wait for a factory. */
export interface MountOptions {
  /** The MCP route, `mcp` by default; `false` for none. */
  readonly path?: string | string[] | false;
  /** The modules that export what `inject` and `providers` need. */
  readonly imports?: ModuleMetadata['imports'];
  /** Replacements for ports, such as `{ provide: Clock, useClass: MyClock }`. */
  readonly providers?: Provider[];
}

export const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN, ASYNC_OPTIONS_TYPE } =
  new ConfigurableModuleBuilder<GitLabMcpOptions>({ moduleName: 'GitLabMcp' })
    .setClassMethodName('forRoot')
    .setFactoryMethodName('createGitLabMcpOptions')
    .setExtras<MountOptions>({ path: undefined, imports: undefined, providers: undefined }, mount)
    .build();

/** Builds the module from the builder's `definition`, whose providers give the options. */
function mount(definition: DynamicModule, extras: MountOptions): DynamicModule {
  const { path = 'mcp', providers = [], imports = definition.imports } = extras;
  const helpers = providers.filter((provider) => !isReplacement(provider));
  const options = OptionsModule.forHost(MODULE_OPTIONS_TOKEN, {
    imports,
    providers: [...(definition.providers ?? []), ...helpers],
  });
  const server = ServerModule.register(options, { imports, providers });
  const transports = path === false ? [] : [HttpModule.register(server, [path].flat())];
  return {
    module: definition.module,
    imports: [DiscoveryModule, server, HostModule.register(server), ...transports],
    providers: [ScopeCheck, StartupChecks],
    exports: [server],
  };
}
