import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  validateHostHeader,
  validateOriginHeader,
} from '@modelcontextprotocol/server';
import type { Config } from '../../../config/options.js';
import { Rejection, TRANSPORT_ERROR } from '../wire.js';

const ALLOWED_HEADERS = [
  'Authorization, Content-Type, GitLab-URL, Private-Token',
  'Last-Event-ID, Mcp-Method, Mcp-Name, Mcp-Protocol-Version, Mcp-Session-Id',
  'baggage, traceparent, tracestate',
].join(', ');

/** Keeps web pages out, by DNS rebinding or otherwise, unless the operator trusts them. */
export class OriginCheck {
  private readonly hosts: string[];
  private readonly origins: string[];

  constructor({
    httpAddr,
    publicUrl,
    allowedHosts,
    trustedOrigins,
  }: Pick<Config, 'httpAddr' | 'publicUrl' | 'allowedHosts' | 'trustedOrigins'>) {
    const published = publicUrl ? [new URL(publicUrl)] : [];
    const named = allowedHosts.map((host) => host.replace(/^https?:\/\/|:\d+\/?$|\/$/g, ''));
    const listening = httpAddr.host === '0.0.0.0' ? [] : [httpAddr.host];
    this.hosts = [...localhostAllowedHostnames(), ...listening, ...named, ...published.map((url) => url.hostname)];
    this.origins = [...published, ...trustedOrigins.map((origin) => new URL(origin))].map((url) => url.origin);
  }

  /** Also sets the CORS headers. */
  check({ headers: { host, origin }, method }: IncomingMessage, response: ServerResponse): void {
    if (!validateHostHeader(host, this.hosts).ok) {
      throw new Rejection(
        403,
        TRANSPORT_ERROR,
        'This Host is not accepted. The operator can name it in --public-url or --allowed-hosts.',
      );
    }
    if (origin === undefined) return;
    if (!this.origins.includes(origin) && !validateOriginHeader(origin, localhostAllowedOrigins()).ok) {
      throw new Rejection(
        403,
        TRANSPORT_ERROR,
        'This Origin is not accepted. The operator can name it in --trusted-origins.',
      );
    }
    response
      .setHeader('Access-Control-Allow-Origin', origin)
      .appendHeader('Access-Control-Expose-Headers', 'Mcp-Session-Id, Retry-After, WWW-Authenticate')
      .appendHeader('Vary', 'Origin');
    if (method === 'OPTIONS')
      response
        .setHeader('Access-Control-Allow-Methods', 'GET, POST, DELETE')
        .setHeader('Access-Control-Allow-Headers', ALLOWED_HEADERS);
  }
}
