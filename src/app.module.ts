import { type DynamicModule, Module } from '@nestjs/common';
import { HttpGitLab } from './adapters/gitlab/http-gitlab.js';
import { StdioModule } from './adapters/mcp/stdio/stdio.module.js';
import { JsonLog } from './adapters/telemetry/json-log.js';
import { HealthController } from './cli/health.controller.js';
import { sweepAfter } from './cli/spent-chunks.js';
import type { Config } from './config/options.js';
import { OptionsModule } from './config/options.module.js';
import { Clock } from './core/ports/clock.js';
import { GitLab } from './core/ports/gitlab.js';
import { Log } from './core/ports/log.js';
import { ServerModule } from './modules/server.module.js';
import { StartupChecks } from './modules/startup-checks.js';

/** The root module of the `gitlab-mcp` executable. */
@Module({ providers: [StartupChecks] })
export class AppModule {
  static async register(config: Config): Promise<DynamicModule> {
    const server = ServerModule.register(OptionsModule.forConfig(config), {
      providers: [
        { provide: Log, useValue: new JsonLog(config.logLevel) },
        { provide: GitLab, inject: [Clock], useFactory: (clock: Clock) => new HttpGitLab(config, clock, sweepAfter) },
      ],
    });
    if (config.transport === 'stdio') return { module: AppModule, imports: [server, StdioModule.register(server)] };

    // On demand, so that a start on stdio does not pay for it.
    const { HttpModule } = await import('./adapters/mcp/http/http.module.js');
    const http = HttpModule.register(server, routesOf(config));
    return { module: AppModule, imports: [server, http], controllers: [HealthController] };
  }
}

/** A proxy may pass the public URL's path on as it is. */
function routesOf({ publicUrl }: Config): string[] {
  return [...new Set(['/mcp', '/', publicUrl ? new URL(publicUrl).pathname : '/'])];
}
