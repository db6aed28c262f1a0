import { type DynamicModule, Module, type ValueProvider } from '@nestjs/common';
import { AuthorizationServer } from './authorization-server.js';
import { BrokerAuthenticator } from './broker-authenticator.js';
import { ClientDocuments } from './client-documents.js';
import { Consent } from './consent.js';
import { GitLabApplication } from './gitlab-application.js';
import { Grants } from './grants.js';
import { ProtectedResource } from './protected-resource.js';
import { ProviderRecords } from './provider-records.js';
import { PROVIDER } from './provider.js';
import { Rotation } from './rotation.js';
import { SignInLimits } from './sign-in-limits.js';
import { Vault } from './vault.js';

export { BrokerAuthenticator };

/** An authorization server in front of GitLab. It is loaded only for `--auth-mode=oauth`. */
@Module({
  providers: [
    ProtectedResource,
    Vault,
    SignInLimits,
    GitLabApplication,
    Grants,
    ProviderRecords,
    Rotation,
    ClientDocuments,
    PROVIDER,
    Consent,
    AuthorizationServer,
    BrokerAuthenticator,
  ],
})
export class BrokerModule {
  /** `ports` are the server's own instances, with its configuration. */
  static register(ports: ValueProvider[]): DynamicModule {
    return { module: BrokerModule, providers: ports };
  }
}
