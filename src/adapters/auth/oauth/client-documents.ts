import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import pLimit from 'p-limit';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { messageOf } from '../../../core/common/errors.js';
import { Connections } from '../../gitlab/connections.js';
import { AuthError } from '../authenticator.js';
import { isPublicAddress } from './addresses.js';

const MAX_BYTES = 64 * 1024;

/**
 * Fetches what a client names by a URL: its metadata document, or its keys. Anyone chooses that URL. The library's own
 * guard connects first and checks then, and knows no proxy.
 */
@Injectable()
export class ClientDocuments implements OnApplicationShutdown {
  private readonly connections: Connections;
  /** Node has two threads for looking up names. Slow ones must not take both, and hold up connections to GitLab. */
  private readonly oneAtATime = pLimit(1);

  constructor(@Inject(CONFIG) { caFile }: Config) {
    this.connections = new Connections({ caFile });
  }

  /** Follows no redirect. Throws an `AuthError`: 503 if the document may be there later. */
  async fetch(url: URL, signal?: AbortSignal): Promise<Response> {
    if (url.protocol !== 'https:') throw new AuthError(400, `The client's document at ${url.host} is not on HTTPS.`);
    try {
      return await this.get(url, signal);
    } catch (error) {
      if (error instanceof AuthError) throw error;
      // Not invalid_client, at which a client drops its tokens.
      const message = `The server could not fetch the client's document from ${url.host} (${messageOf(error)}).`;
      throw new AuthError(503, message, { 'Retry-After': '5' });
    }
  }

  /** The address to connect to. It is not looked up again, when the name might lead elsewhere. */
  async publicAddressOf(host: string, signal?: AbortSignal): Promise<string> {
    const found = await this.oneAtATime(() => {
      signal?.throwIfAborted();
      return lookup(host, { all: true });
    });
    if (!found.every(({ address }) => isPublicAddress(address)))
      throw new AuthError(400, `The client's document is at ${host}, which is not a public address.`);
    return (found.find(({ family }) => family === 4) ?? found[0]!).address;
  }

  onApplicationShutdown(): Promise<void> {
    return this.connections.close();
  }

  private async get(url: URL, signal?: AbortSignal): Promise<Response> {
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const options = {
      hostname: await this.publicAddressOf(host, signal),
      servername: isIP(host) ? undefined : host,
      path: url.pathname + url.search,
      headers: { host: url.host, accept: 'application/json', 'user-agent': 'nestjs-gitlab-mcp' },
      signal,
    };
    const request = (await this.connections.connectorFor(url)).start(options, true);
    // An error after the response has begun is the body's to report.
    const [response] = (await once(request.on('error', () => {}).end(), 'response')) as [IncomingMessage];
    const status = response.statusCode ?? 0;
    if (status !== 200) {
      response.destroy();
      if (status >= 500 || status === 429) throw new Error(`status ${status}`);
      throw new AuthError(400, `${url.host} answered ${status} for the client's document.`);
    }
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > MAX_BYTES) throw new AuthError(400, "The client's document is too large.");
      chunks.push(chunk);
    }
    const { 'cache-control': cacheControl = '', expires = '' } = response.headers;
    return new Response(Buffer.concat(chunks), { headers: { 'cache-control': cacheControl, expires } });
  }
}
