import { type DynamicModule, Module, type ModuleMetadata, type Provider, type Type } from '@nestjs/common';
import { MODULE_METADATA } from '@nestjs/common/constants.js';
import { AuthModule } from '../adapters/auth/auth.module.js';
import { ClockModule } from '../adapters/clock/clock.module.js';
import { ClusterModule } from '../adapters/cluster/cluster.module.js';
import { FilesModule } from '../adapters/files/files.module.js';
import { GitLabModule } from '../adapters/gitlab/gitlab.module.js';
import { McpModule } from '../adapters/mcp/mcp.module.js';
import { TelemetryModule } from '../adapters/telemetry/telemetry.module.js';
import { CoreModule } from './core.module.js';

/** Each may inject what those before it export. */
export const MODULES = [
  ClockModule,
  TelemetryModule,
  GitLabModule,
  FilesModule,
  ClusterModule,
  AuthModule,
  CoreModule,
  McpModule,
];

/**
 * The core with its adapters, and no transport. The modules get their imports here, not in their decorators, so that
 * an application can mount two servers that share nothing.
 */
@Module({})
export class ServerModule {
  /** Each of `providers` takes the place of the port with its token, and may inject what `imports` export. */
  static register(options: DynamicModule, { providers = [], imports = [] }: ModuleMetadata = {}): DynamicModule {
    const modules = [options];
    for (const module of MODULES) {
      const replacements = providers.filter((provider) => isExportedBy(module, provider));
      modules.push({
        module,
        imports: [...modules, ...(replacements.length > 0 ? imports : [])],
        providers: replacements,
      });
    }
    return { module: ServerModule, imports: modules, exports: modules };
  }
}

/** Whether a provider stands in for one of the server's own. */
export function isReplacement(provider: Provider): boolean {
  return MODULES.some((module) => isExportedBy(module, provider));
}

function isExportedBy(module: Type, provider: Provider): boolean {
  const exported = Reflect.getMetadata(MODULE_METADATA.EXPORTS, module) as unknown[];
  return 'provide' in provider && exported.includes(provider.provide);
}
