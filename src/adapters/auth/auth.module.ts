import { Module } from '@nestjs/common';
import type { HostExtensions } from '../../config/module-options.js';
import type { Config } from '../../config/options.js';
import { CONFIG, HOST_EXTENSIONS } from '../../config/tokens.js';
import { Clock } from '../../core/ports/clock.js';
import { GitLab } from '../../core/ports/gitlab.js';
import { Log } from '../../core/ports/log.js';
import { Authenticator, DemoAuthenticator, OpenAuthenticator, TokenAuthenticator } from './authenticator.js';
import { HostAuthenticator } from './host-authenticator.js';
import { OAuthAuthenticator } from './oauth-authenticator.js';
import { ProtectedResource } from './protected-resource.js';

/** Who an HTTP request is from. */
@Module({
  providers: [
    {
      provide: Authenticator,
      inject: [CONFIG, HOST_EXTENSIONS, GitLab, Clock, Log],
      useFactory(config: Config, host: HostExtensions, gitlab: GitLab, clock: Clock, log: Log): Authenticator {
        if (host.credential) return new HostAuthenticator(host.credential.bind(host), config.gitlabUrl !== '');
        if (!config.gitlabUrl) return new OpenAuthenticator();
        const resource = ProtectedResource.of(config);
        if (resource) return new OAuthAuthenticator(resource, config, { gitlab, clock, log });
        return config.demo && config.token ? new DemoAuthenticator(config.token) : new TokenAuthenticator();
      },
    },
  ],
  exports: [Authenticator],
})
export class AuthModule {}
