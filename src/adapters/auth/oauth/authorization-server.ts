import type { EventEmitter } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { errors, type KoaContextWithOIDC, Provider } from 'oidc-provider';
import { messageOf } from '../../../core/common/errors.js';
import type { JsonObject } from '../../../core/common/json.js';
import { Log } from '../../../core/ports/log.js';
import { AuthError, type OpenRoutes } from '../authenticator.js';
import { senderOf } from './addresses.js';
import { Consent } from './consent.js';
import { CALLBACK_PATH } from './gitlab-application.js';
import { SignInOutage } from './outage.js';
import { errorPage, sendPage } from './pages.js';
import { ProtectedResource } from './protected-resource.js';
import { PATHS } from './provider.js';
import { Rotation } from './rotation.js';
import { SignInLimits } from './sign-in-limits.js';

type KoaHandler = (context: KoaContextWithOIDC, next: () => Promise<void>) => Promise<void> | void;

/** A page is for a person's browser. The rest is for clients, which may run on any web page and send no cookies. */
interface OAuthRoute {
  readonly isPage?: boolean;
  readonly methods: Readonly<Record<string, KoaHandler>>;
}

const ANY_ORIGIN = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Allow-Headers': 'Authorization, *',
  'Access-Control-Expose-Headers': 'Retry-After, WWW-Authenticate',
};

/** The parameters and the metadata of plain OAuth. The library's others are OpenID's, and are dropped. */
const AUTHORIZATION_PARAMS = /^(client_id|redirect_uri|response_type|state|code_challenge(_method)?|resource)$/;
const SERVER_METADATA =
  /^(issuer|(authorization|token|registration|revocation)_|(response|grant)_types|code_|client_id_)/;

/** The query is stored, and anyone can send one. */
const MAX_QUERY_LENGTH = 4096;

const ERROR_EVENTS = ['server_error', 'authorization.error', 'grant.error', 'revocation.error'];

/** The routes by which clients sign in. Only these reach the library. */
@Injectable()
export class AuthorizationServer implements OpenRoutes {
  private readonly routes: ReadonlyMap<string, OAuthRoute>;
  private readonly listener: ReturnType<Provider['callback']>;
  /** What was thrown inside the library, which has answered in its own way. */
  private readonly faults = new WeakMap<object, unknown>();

  constructor(
    provider: Provider,
    private readonly resource: ProtectedResource,
    private readonly limits: SignInLimits,
    private readonly log: Log,
    consent: Consent,
    rotation: Rotation,
  ) {
    const page = (methods: OAuthRoute['methods']): OAuthRoute => ({ isPage: true, methods });
    const viaLibrary: KoaHandler = (_context, next) => next();
    this.routes = new Map<string, OAuthRoute>([
      [resource.metadataPath, { methods: { GET: (context) => void (context.body = resource.metadata) } }],
      [PATHS.metadata, { methods: { GET: (context, next) => this.describe(context, next) } }],
      [PATHS.registration, { methods: { POST: (context, next) => this.register(context, next) } }],
      [PATHS.token, { methods: { POST: (context, next) => rotation.around(context, next) } }],
      [PATHS.revocation, { methods: { POST: viaLibrary } }],
      [PATHS.authorization, page({ GET: (context, next) => this.authorize(context, next) })],
      [`${PATHS.consent}/:id`, page({ GET: (each) => consent.ask(each), POST: (each) => consent.takeAnswer(each) })],
      [CALLBACK_PATH, page({ GET: (context) => consent.takeCallback(context) })],
      [`${PATHS.authorization}/:id`, page({ GET: viaLibrary })],
    ]);
    const events: EventEmitter = provider;
    for (const event of ERROR_EVENTS)
      events.on(event, (context: KoaContextWithOIDC, error: Error) => this.noteFault(context, error));
    events.on('error', (error: unknown) =>
      log.write('debug', 'a sign-in request broke off', { error: messageOf(error) }),
    );
    provider.use((context, next) => this.serve(context as KoaContextWithOIDC, next));
    this.listener = provider.callback();
  }

  has(url: string): boolean {
    return this.routeOf(url.split('?')[0]!) !== undefined;
  }

  handle(request: IncomingMessage, response: ServerResponse): void {
    void this.listener(request, response);
  }

  private routeOf(path: string): OAuthRoute | undefined {
    return this.routes.get(path) ?? this.routes.get(path.replace(/\/[\w-]+$/, '/:id'));
  }

  private async serve(context: KoaContextWithOIDC, next: () => Promise<void>): Promise<void> {
    const { isPage, methods = {} } = this.routeOf(context.path) ?? {};
    context.set(isPage ? { 'Cache-Control': 'no-store' } : ANY_ORIGIN);
    try {
      if (!isPage && context.method === 'OPTIONS') return void (context.status = 204);
      const handler = methods[context.method];
      if (!handler) throw new AuthError(405, 'Method not allowed.', { Allow: Object.keys(methods).join(', ') });
      if (isPage) await this.limits.count('sign-in steps', senderOf(context.req));
      await handler(context, next);
      if (this.faults.has(context)) throw this.faults.get(context);
    } catch (error) {
      const { status, message, headers = {} } = this.refusalFor(error);
      context.status = status;
      context.set(headers);
      if (isPage) return sendPage(context, errorPage(message));
      const refusal = error instanceof errors.OIDCProviderError ? error.error : 'invalid_request';
      const code = status === 500 ? 'server_error' : headers['Retry-After'] ? 'temporarily_unavailable' : refusal;
      context.body = { error: code, error_description: message };
    }
  }

  private async describe(context: KoaContextWithOIDC, next: () => Promise<void>): Promise<void> {
    await next();
    const all = context.body as JsonObject;
    context.body = {
      ...Object.fromEntries(Object.entries(all).filter(([name]) => SERVER_METADATA.test(name))),
      revocation_endpoint_auth_methods_supported: all.token_endpoint_auth_methods_supported,
      revocation_endpoint_auth_signing_alg_values_supported: all.token_endpoint_auth_signing_alg_values_supported,
      response_modes_supported: ['query'],
      scopes_supported: this.resource.scopes,
    };
  }

  private async register(context: KoaContextWithOIDC, next: () => Promise<void>): Promise<void> {
    await this.limits.count('registrations', senderOf(context.req));
    await next();
  }

  private authorize(context: KoaContextWithOIDC, next: () => Promise<void>): Promise<void> {
    if (context.querystring.length > MAX_QUERY_LENGTH)
      throw new AuthError(414, "The application's request is too long.");
    const given = new URLSearchParams(context.querystring);
    const query = new URLSearchParams([...given].filter(([name]) => AUTHORIZATION_PARAMS.test(name)));
    query.set('scope', this.resource.scopesFor(given.get('scope') ?? '').join(' '));
    context.querystring = query.toString();
    return next();
  }

  private noteFault(context: KoaContextWithOIDC, error: Error): void {
    // Anyone can register an address, so no browser is sent to one before its user has seen it on the consent page.
    if (context.oidc.route === 'authorization') Object.assign(error, { allow_redirect: false });
    const own = ownErrorIn(error);
    if (own || !(error instanceof errors.OIDCProviderError)) this.faults.set(context, own ?? error);
  }

  private refusalFor(error: unknown): AuthError {
    const own = ownErrorIn(error);
    if (own) return own instanceof AuthError ? own : own.toAuthError();
    if (error instanceof errors.OIDCProviderError) return new AuthError(400, error.error_description ?? error.message);
    this.log.write('error', 'a sign-in request failed unexpectedly', { error: messageOf(error) });
    return new AuthError(500, "The server failed. The cause is in the server's log.");
  }
}

/** The library wraps what our hooks throw, and would blame the client for an outage. */
function ownErrorIn(error: unknown): AuthError | SignInOutage | undefined {
  if (error instanceof AuthError || error instanceof SignInOutage) return error;
  return error instanceof Error ? ownErrorIn(error.cause) : undefined;
}
