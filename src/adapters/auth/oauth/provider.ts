// `oidc-provider` as a plain OAuth 2.1 server: codes with PKCE, and opaque tokens for this server alone.
import { generateKeyPairSync } from 'node:crypto';
import type { FactoryProvider } from '@nestjs/common';
import { type Configuration, errors, Provider } from 'oidc-provider';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { senderOf } from './addresses.js';
import { type ApprovalCookie, clearApprovalCookie, hasApprovalCookie } from './approval-cookie.js';
import { ClientDocuments } from './client-documents.js';
import { applyClientRules, GRANT_TYPES } from './client-rules.js';
import { TTL_MS } from './lifetimes.js';
import { errorPage, EXPIRED, sendPage } from './pages.js';
import { ProtectedResource } from './protected-resource.js';
import { ProviderRecords } from './provider-records.js';
import { Rotation } from './rotation.js';
import { SignInLimits } from './sign-in-limits.js';
import { Vault } from './vault.js';

export const PATHS = {
  metadata: '/.well-known/oauth-authorization-server',
  authorization: '/oauth/authorize',
  consent: '/oauth/consent',
  token: '/oauth/token',
  registration: '/oauth/register',
  revocation: '/oauth/revoke',
} as const;

const seconds = (ms: number): number => ms / 1000;

const EXPLANATIONS: Record<string, string> = {
  invalid_redirect_uri: 'The application asked to send you back to an address that it has not registered.',
  invalid_client: 'This server does not know the application. Remove the server from it, and add it again.',
  invalid_target: "The application asked for access to another server. Check the server's URL in its settings.",
};

const BASE_CONFIGURATION: Configuration = {
  routes: {
    authorization: PATHS.authorization,
    token: PATHS.token,
    registration: PATHS.registration,
    revocation: PATHS.revocation,
  },
  responseTypes: ['code'],
  pkce: { required: () => true },
  clientAuthMethods: ['none', 'client_secret_basic', 'client_secret_post', 'private_key_jwt'],
  // A native client may redirect to any port of a loopback address.
  clientDefaults: { application_type: 'native', grant_types: GRANT_TYPES, id_token_signed_response_alg: 'EdDSA' },
  extraClientMetadata: {
    properties: ['redirect_uris'],
    validator: (_context, _name, _value, metadata) => applyClientRules(metadata),
  },
  issueRefreshToken: (_context, client) => client.grantTypeAllowed('refresh_token'),
  rotateRefreshToken: true,
  expiresWithSession: () => false,
  revokeGrantPolicy: () => true,
  interactions: {
    async url(context, interaction) {
      // The page shows the name that came with the checked request, and need not fetch a document again.
      interaction.prompt.details.clientName = context.oidc.client?.clientName;
      await interaction.persist();
      return `${PATHS.consent}/${interaction.uid}`;
    },
  },
  // The last step before a code. Whoever began the request can get here too, and need not be who allowed it.
  loadExistingGrant(context) {
    const { result, provider } = context.oidc;
    const browser = result?.browser as ApprovalCookie | undefined;
    if (!browser || !hasApprovalCookie(context, browser))
      throw Object.assign(new errors.SessionNotFound('allowed in another browser'), { allow_redirect: false });
    clearApprovalCookie(context, browser);
    return provider.Grant.find(result!.consent!.grantId!);
  },
  ttl: {
    Interaction: seconds(TTL_MS.interaction),
    Session: seconds(TTL_MS.interaction),
    AuthorizationCode: seconds(TTL_MS.code),
    AccessToken: seconds(TTL_MS.accessToken),
    RefreshToken: seconds(TTL_MS.idleGrant),
    Grant: seconds(TTL_MS.grant),
  },
  renderError(context, { error, error_description }, cause) {
    const explanation =
      cause instanceof errors.SessionNotFound
        ? EXPIRED
        : (EXPLANATIONS[error] ?? 'The application sent a request that this server cannot accept.');
    sendPage(context, errorPage(explanation, [error, error_description].filter(Boolean).join(': ')));
  },
};

function featuresFor(resource: ProtectedResource, takesDocuments: boolean): Configuration['features'] {
  const off = { enabled: false };
  return {
    devInteractions: off,
    dPoP: off,
    pushedAuthorizationRequests: off,
    rpInitiatedLogout: off,
    userinfo: off,
    registration: { enabled: true, issueRegistrationAccessToken: false },
    revocation: { enabled: true, allowedPolicy: (_context, client, token) => token.clientId === client.clientId },
    clientIdMetadataDocument: {
      enabled: takesDocuments,
      ack: 'draft-03',
      allowClient(_context, client) {
        if (!client.clientName) throw new errors.InvalidClient('the metadata document must have a client_name');
        return true;
      },
    },
    resourceIndicators: {
      enabled: true,
      defaultResource: (_context, _client, granted) => granted?.[0] ?? resource.url,
      useGrantedResource: () => true,
      getResourceServerInfo(_context, indicator) {
        if (!resource.isNamedBy(indicator)) throw new errors.InvalidTarget(`resource must be ${resource.url}`);
        return { audience: resource.url, scope: resource.scopes.join(' '), accessTokenFormat: 'opaque' };
      },
    },
  };
}

export const PROVIDER: FactoryProvider<Provider> = {
  provide: Provider,
  inject: [CONFIG, ProtectedResource, Vault, ProviderRecords, Rotation, ClientDocuments, SignInLimits],
  useFactory(
    config: Config,
    resource: ProtectedResource,
    vault: Vault,
    records: ProviderRecords,
    rotation: Rotation,
    documents: ClientDocuments,
    limits: SignInLimits,
  ) {
    const provider = new Provider(resource.issuer, {
      ...BASE_CONFIGURATION,
      features: featuresFor(resource, config.oauthMetadataDocuments),
      adapter: (model: string) => records.adapterFor(model),
      // The library wants a key for ID tokens, though none is ever issued.
      jwks: { keys: [generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' })] },
      cookies: {
        keys: [vault.secretFor('cookies')],
        names: { session: 'gitlab-mcp-session', interaction: 'gitlab-mcp-request', resume: 'gitlab-mcp-resume' },
        long: { httpOnly: true, sameSite: 'lax', path: PATHS.authorization },
      },
      async fetch(url, options) {
        await limits.count('client look-ups', senderOf(Provider.ctx!.req));
        return documents.fetch(new URL(url instanceof Request ? url.url : url), options?.signal ?? undefined);
      },
      // Each one is stored until it expires, so that it counts only once. Anyone can register a key to sign them.
      async assertJwtClientAuthClaimsAndHeader(context, { exp }) {
        if (Number(exp) > seconds(Date.now() + TTL_MS.clientAssertion))
          throw new errors.InvalidRequest('client_assertion must expire within an hour');
        await limits.count('client assertions', senderOf(context.req));
      },
      // With a token, this is the last step before it is exchanged for new ones.
      async findAccount(context, accountId, token) {
        if (token?.kind === 'RefreshToken') await rotation.takeTurn(context, token.jti, token.grantId!);
        if (token && !(await records.prolong(token.grantId!, token.clientId!))) return undefined;
        return { accountId, claims: () => ({ sub: accountId }) };
      },
    });
    // Links and cookies go by the public URL, whatever a proxy or a caller puts in the headers.
    const { host, protocol } = new URL(resource.issuer);
    Object.defineProperties(provider.request, { host: { value: host }, protocol: { value: protocol.slice(0, -1) } });
    return provider;
  },
};
