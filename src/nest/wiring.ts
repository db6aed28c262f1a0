import type { FactoryProvider, InjectionToken, Provider } from '@nestjs/common';
import type { Registry } from 'prom-client';
import { DOMAINS } from '../domains.js';
import { DiskFiles } from '../adapters/files/disk-files.js';
import { HttpGitLab } from '../adapters/gitlab/http-gitlab.js';
import { GitLabMcpServer } from '../adapters/mcp/gitlab-mcp-server.js';
import { Authenticator, TokenAuthenticator } from '../adapters/auth/authenticator.js';
import { HttpEndpoint } from '../adapters/mcp/http/http-endpoint.js';
import { OAuthAuthenticator } from '../adapters/auth/oauth-authenticator.js';
import { ProtectedResource } from '../adapters/auth/protected-resource.js';
import { Signer } from '../adapters/mcp/signer.js';
import { DynamicSurface } from '../adapters/mcp/features/tools/surfaces/dynamic.js';
import { IndividualSurface } from '../adapters/mcp/features/tools/surfaces/individual.js';
import { MetaSurface } from '../adapters/mcp/features/tools/surfaces/meta.js';
import { ToolCalls } from '../adapters/mcp/features/tools/tools.feature.js';
import { WaitTasks } from '../adapters/mcp/features/tasks/tasks.feature.js';
import { MemoryCluster } from '../adapters/cluster/memory-cluster.js';
import { SystemClock } from '../adapters/clock/system-clock.js';
import type { Config } from '../config/options.js';
import { AuditLog } from '../core/call/audit-log.js';
import { CallLimits } from '../core/policy/limits.js';
import { Catalog } from '../core/action/catalog.js';
import type { CallHook } from '../core/call/hook.js';
import { HookChain } from '../core/call/hook-chain.js';
import { Policy } from '../core/policy/policy.js';
import { Clock } from '../core/ports/clock.js';
import { Cluster } from '../core/ports/cluster.js';
import { Files } from '../core/ports/files.js';
import { GitLab } from '../core/ports/gitlab.js';
import { Log } from '../core/ports/log.js';
import { Runner } from '../core/call/runner.js';
import { TokenScopes } from '../core/policy/token-scopes.js';
import { HostAuthenticator, hostHook } from './host-code.js';
import type { Setup } from './module-options.js';
import { NestLog } from '../adapters/telemetry/nest-log.js';
import { CONFIG, SETUP } from './tokens.js';

type Injected<Token> = Token extends typeof CONFIG
  ? Config
  : Token extends typeof SETUP
    ? Setup
    : Token extends abstract new (...args: never) => infer Instance
      ? Instance
      : never;

/** A factory provider whose arguments take their types from the tokens. It keeps Nest's decorators out of the core. */
function provide<Token extends InjectionToken, const Needs extends InjectionToken[]>(
  token: Token,
  inject: Needs,
  useFactory: (
    ...needs: { [Index in keyof Needs]: Injected<Needs[Index]> }
  ) => Injected<Token> | Promise<Injected<Token>>,
): FactoryProvider {
  return { provide: token, inject, useFactory: useFactory as FactoryProvider['useFactory'] };
}

const SURFACES = { dynamic: DynamicSurface, meta: MetaSurface, individual: IndividualSurface };

export const PORTS: Provider[] = [
  provide(Clock, [], () => new SystemClock()),
  provide(Log, [CONFIG], (config) => new NestLog(config.logLevel)),
  provide(GitLab, [SETUP, Clock], ({ config, onChunkSpent }, clock) => new HttpGitLab(config, clock, onChunkSpent)),
  provide(Files, [CONFIG], (config) => new DiskFiles(config)),
  provide(Cluster, [CONFIG, Clock, Log], async (config, clock, log) => {
    if (config.redisUrl === undefined) return new MemoryCluster(clock);
    const { RedisCluster } = await import('../adapters/cluster/redis/redis-cluster.js');
    return RedisCluster.connect(config.redisUrl, config, clock, log);
  }),
  provide(Authenticator, [SETUP, GitLab, Clock, Log], ({ config, credential }, gitlab, clock, log) => {
    if (credential) return new HostAuthenticator(credential);
    const resource = ProtectedResource.of(config);
    if (resource) return new OAuthAuthenticator(resource, config, { gitlab, clock, log });
    return new TokenAuthenticator(config.demo ? config.token : undefined);
  }),
];

/** prom-client loads only where somebody collects. */
async function observers({ metrics }: Setup, log: Log): Promise<CallHook[]> {
  if (!metrics) return [new AuditLog(log)];
  const { CallMetrics } = await import('../adapters/telemetry/call-metrics.js');
  return [new AuditLog(log), new CallMetrics(metrics as Registry)];
}

export const SERVICES: Provider[] = [
  provide(CONFIG, [SETUP], ({ config }) => config),
  provide(Catalog, [], () => new Catalog(DOMAINS)),
  provide(
    Policy,
    [Catalog, CONFIG, GitLab, Clock],
    (catalog, config, gitlab, clock) => new Policy(catalog, config, new TokenScopes(gitlab, clock)),
  ),
  provide(
    CallLimits,
    [CONFIG, Cluster],
    ({ rateLimitRps: perSecond, rateLimitBurst: burst, maxRunningCalls: running }, cluster) =>
      new CallLimits(cluster, { perSecond, burst, running }),
  ),
  provide(
    Runner,
    [Catalog, Policy, SETUP, GitLab, Files, Clock, Log, CallLimits, Authenticator],
    async (catalog, policy, setup, gitlab, files, clock, log, ...own) => {
      const hooks = [...(await observers(setup, log)), ...own, ...(setup.hooks ?? []).map(hostHook)];
      return new Runner(catalog, policy, { gitlab, files, clock, log }, setup.config, new HookChain(hooks, log));
    },
  ),
  provide(Signer, [CONFIG, Cluster], (config, cluster) => new Signer(config.signingKey, cluster)),
  provide(
    ToolCalls,
    [CONFIG, Catalog, Policy, Runner, Signer, Cluster, Clock],
    (config, catalog, policy, runner, signer, cluster, clock) =>
      new ToolCalls(
        new SURFACES[config.toolSurface](catalog, policy, config),
        runner,
        { signer, cluster, clock },
        new WaitTasks(catalog, runner, { signer, cluster, clock }),
      ),
  ),
  provide(GitLabMcpServer, [ToolCalls, Log], (calls, log) => new GitLabMcpServer(calls, log)),
  provide(
    HttpEndpoint,
    [CONFIG, ToolCalls, Authenticator, Cluster, Clock, Log],
    (config, calls, authenticator, cluster, clock, log) =>
      new HttpEndpoint(config, { calls, authenticator, cluster, clock, log }),
  ),
];
