import { Module } from '@nestjs/common';
import { CALL_OBSERVERS } from '../adapters/telemetry/telemetry.module.js';
import type { Config } from '../config/options.js';
import { CONFIG, VIEW_ACTIONS } from '../config/tokens.js';
import { Catalog } from '../core/action/catalog.js';
import { HookChain } from '../core/call/hook-chain.js';
import type { CallHook } from '../core/call/hook.js';
import { Runner } from '../core/call/runner.js';
import { CallLimits } from '../core/policy/limits.js';
import { Policy } from '../core/policy/policy.js';
import { TokenScopes } from '../core/policy/token-scopes.js';
import { Clock } from '../core/ports/clock.js';
import { Cluster } from '../core/ports/cluster.js';
import { Files } from '../core/ports/files.js';
import { GitLab } from '../core/ports/gitlab.js';
import { Log } from '../core/ports/log.js';
import { Store } from '../core/ports/store.js';
import { DOMAINS, loadViewActions } from '../domains.js';

/** The core's classes have no decorators, so each is made by a factory. */
@Module({
  providers: [
    {
      provide: Catalog,
      inject: [CONFIG],
      useFactory: (config: Config) => new Catalog(config.gitlabUrl ? DOMAINS : {}, config),
    },
    { provide: VIEW_ACTIONS, useValue: loadViewActions },
    {
      provide: TokenScopes,
      inject: [GitLab, Clock],
      useFactory: (gitlab: GitLab, clock: Clock) => new TokenScopes(gitlab, clock),
    },
    {
      provide: Policy,
      inject: [Catalog, CONFIG, TokenScopes],
      useFactory: (catalog: Catalog, config: Config, scopes: TokenScopes) => new Policy(catalog, config, scopes),
    },
    {
      provide: CallLimits,
      inject: [Cluster, CONFIG],
      useFactory: (cluster: Cluster, { rateLimitRps, rateLimitBurst, maxRunningCalls }: Config) =>
        new CallLimits(cluster, { perSecond: rateLimitRps, burst: rateLimitBurst, running: maxRunningCalls }),
    },
    {
      provide: HookChain,
      inject: [Log, CALL_OBSERVERS, CallLimits],
      useFactory: (log: Log, observers: CallHook[], limits: CallLimits) => new HookChain([...observers, limits], log),
    },
    {
      provide: Runner,
      inject: [Catalog, Policy, HookChain, CONFIG, GitLab, Files, Clock, Store, Log],
      useFactory: (
        catalog: Catalog,
        policy: Policy,
        hooks: HookChain,
        config: Config,
        gitlab: GitLab,
        files: Files,
        clock: Clock,
        store: Store,
        log: Log,
      ) => new Runner(catalog, policy, { gitlab, files, clock, store, log }, config, hooks),
    },
  ],
  exports: [Catalog, VIEW_ACTIONS, Policy, HookChain, Runner],
})
export class CoreModule {}
