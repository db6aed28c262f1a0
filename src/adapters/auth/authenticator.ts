import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Caller, tokenCaller } from '../../core/common/caller.js';

/** A request that is turned away for who it is from. */
export class AuthError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers?: Record<string, string>,
  ) {
    super(message);
  }
}

/** Routes that are open to anyone, at the root of the server. */
export interface OpenRoutes {
  has(url: string): boolean;
  handle(request: IncomingMessage, response: ServerResponse): void;
}

/** Says who an HTTP request is from, or throws an `AuthError`. */
export abstract class Authenticator {
  /** Where clients sign in, if they do so here. */
  readonly routes?: OpenRoutes;

  abstract authenticate(request: IncomingMessage, frameworkRequest: unknown): Promise<Caller> | Caller;

  /** At shutdown, after the last call and while GitLab and the store can still be reached. */
  close?(): Promise<void>;

  /** For a caller who could sign in again for more: the answer to a call that its scopes do not cover. */
  scopeChallenge?(caller: Caller): AuthError | undefined;
}

export function bearerTokenIn({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +([!-~]+)$/i.exec(headers.authorization ?? '')?.[1];
}

function tokenIn(request: IncomingMessage): string | undefined {
  return /^([!-~]+)$/.exec(request.headers['private-token']?.toString() ?? '')?.[1] ?? bearerTokenIn(request);
}

/** Each caller sends its own GitLab token, and GitLab judges it. */
export class TokenAuthenticator extends Authenticator {
  authenticate(request: IncomingMessage): Caller {
    const token = tokenIn(request);
    if (token) return tokenCaller(token);
    const message = 'No GitLab token. Send yours as "Authorization: Bearer <token>" or "PRIVATE-TOKEN: <token>".';
    throw new AuthError(401, message, { 'WWW-Authenticate': 'Bearer realm="gitlab-mcp"' });
  }
}

/** The demo's stand-in has nothing to protect. Any token or none acts as its user, and only keeps callers apart. */
export class DemoAuthenticator extends Authenticator {
  constructor(private readonly token: string) {
    super();
  }

  authenticate(request: IncomingMessage): Caller {
    return { id: tokenCaller(tokenIn(request) ?? this.token).id, token: this.token, holdsToken: true };
  }
}

/** Without GitLab, only the application's guards judge a request. Its Authorization header keeps callers apart. */
export class OpenAuthenticator extends Authenticator {
  authenticate({ headers }: IncomingMessage): Caller {
    return { id: headers.authorization ? tokenCaller(headers.authorization).id : 'anonymous', token: '' };
  }
}
