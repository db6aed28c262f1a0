import { type InjectionToken, Module } from '@nestjs/common';
// Not from the package's index, with which a launch on stdio would load Nest's router.
import { LazyModuleLoader } from '@nestjs/core/injector/lazy-module-loader/lazy-module-loader.js';
import type { HostExtensions } from '../../config/module-options.js';
import type { Config } from '../../config/options.js';
import { CONFIG, HOST_EXTENSIONS } from '../../config/tokens.js';
import { Clock } from '../../core/ports/clock.js';
import { Cluster } from '../../core/ports/cluster.js';
import { GitLab } from '../../core/ports/gitlab.js';
import { Log } from '../../core/ports/log.js';
import { Store } from '../../core/ports/store.js';
import { Authenticator, DemoAuthenticator, OpenAuthenticator, TokenAuthenticator } from './authenticator.js';
import { HostAuthenticator } from './host-authenticator.js';

const BROKER_NEEDS: InjectionToken[] = [CONFIG, Clock, Log, GitLab, Store, Cluster];

/** Who an HTTP request is from. */
@Module({
  providers: [
    {
      provide: Authenticator,
      inject: [CONFIG, HOST_EXTENSIONS, LazyModuleLoader, ...BROKER_NEEDS],
      useFactory(config: Config, host: HostExtensions, loader: LazyModuleLoader, ...needs: unknown[]) {
        if (host.credential) return new HostAuthenticator(host.credential.bind(host), config.gitlabUrl !== '');
        if (!config.gitlabUrl) return new OpenAuthenticator();
        if (config.authMode === 'oauth' && config.transport === 'http') return loadBroker(loader, needs);
        return config.demo && config.token ? new DemoAuthenticator(config.token) : new TokenAuthenticator();
      },
    },
  ],
  exports: [Authenticator],
})
export class AuthModule {}

/** Lazily, not as an import: the mode may come from a factory, and no other mode should pay for its libraries. */
async function loadBroker(loader: LazyModuleLoader, needs: unknown[]): Promise<Authenticator> {
  const { BrokerAuthenticator, BrokerModule } = await import('./oauth/broker.module.js');
  const ports = BROKER_NEEDS.map((provide, index) => ({ provide, useValue: needs[index] }));
  return (await loader.load(() => BrokerModule.register(ports))).get(BrokerAuthenticator);
}
