import http, { type Agent, type AgentOptions, type ClientRequest, type RequestOptions } from 'node:http';
import type { ConnectionOptions } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { getProxyForUrl } from 'proxy-from-env';
import { GitLabError } from '../../core/common/errors.js';
import { type ClientCertificate, tlsOptionsFor, type Trust } from './tls-options.js';

/** The way to one origin. */
export interface Connector {
  readonly origin: string;
  /** The proxy's host, if one is in between. */
  readonly proxy?: string;
  start(options: RequestOptions, isRead: boolean): ClientRequest;
}

interface Pools {
  readonly reads: Agent;
  readonly writes: Agent;
}

const READ_POOL: AgentOptions = { keepAlive: true, timeout: 50_000 };

/**
 * A server may close an idle connection just as a request sets out on it. A read is then repeated, but a write could
 * not be, so writes reuse only connections that are too fresh for any server's idle limit.
 */
const WRITE_POOL: AgentOptions = { keepAlive: true, timeout: 1000 };

/** Keep-alive connections, direct or through the proxy that the environment names. TLS and proxy code load on demand. */
export class Connections {
  private readonly pools = new Map<string, Promise<Pools>>();
  private tlsOptions?: Promise<ConnectionOptions>;

  constructor(private readonly trust: Trust) {}

  /** A certificate says who we are, so only the origin that it is given for sees it: no other, and no proxy. */
  async connectorFor(url: URL, certificate: ClientCertificate = {}): Promise<Connector> {
    const secure = url.protocol === 'https:';
    const proxy = proxyFor(url);
    const tls = secure || proxy?.protocol === 'https:' ? await (this.tlsOptions ??= tlsOptionsFor(this.trust)) : {};
    const client = secure ? (await import('node:https')).default : http;

    const identity = secure && certificate.clientCertFile ? await tlsOptionsFor(this.trust, certificate) : undefined;

    const key = `${url.protocol}${proxy?.href}${identity && url.origin}`;
    const pools = this.pools.get(key) ?? createPools(client.Agent, secure, proxy, tls);
    this.pools.set(key, pools);
    const { reads, writes } = await pools;

    const { protocol, hostname, port } = urlToHttpOptions(url);
    const target = {
      protocol,
      hostname,
      port,
      ...(identity ?? tls),
      ...(secure && proxy && (await identityCheck(hostname ?? ''))),
    };
    return {
      origin: url.origin,
      proxy: proxy?.host,
      start: (options, isRead) => client.request({ agent: isRead ? reads : writes, ...target, ...options }),
    };
  }

  async close(): Promise<void> {
    for (const { reads, writes } of await Promise.all(this.pools.values())) {
      reads.destroy();
      writes.destroy();
    }
  }
}

export function proxyFor(url: URL): URL | undefined {
  const found = getProxyForUrl(url.origin);
  if (!found) return undefined;
  // A bare host:port is a plain HTTP proxy, as for curl and git; the library gives it the target's scheme.
  const bare = found.replace(/^https:\/\//, '');
  const address = Object.values(process.env).includes(found) || bare === found ? found : `http://${bare}`;
  if (/^(https?|socks(4a?|5h?)?):/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new GitLabError(
    'unreachable',
    'HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must be an http://, https:// or socks5h:// URL.',
    {
      culprit: 'proxy',
    },
  );
}

async function createPools(
  DirectAgent: typeof Agent,
  secure: boolean,
  proxy: URL | undefined,
  tls: ConnectionOptions,
): Promise<Pools> {
  if (!proxy) return { reads: new DirectAgent(READ_POOL), writes: new DirectAgent(WRITE_POOL) };
  if (proxy.protocol.startsWith('socks')) {
    const { socksAgent } = await import('./socks-agent.js');
    return { reads: socksAgent(proxy, READ_POOL), writes: socksAgent(proxy, WRITE_POOL) };
  }
  const { HttpProxyAgent, HttpsProxyAgent } = await import('./proxy-agents.js');
  const ProxyAgent = secure ? HttpsProxyAgent : HttpProxyAgent;
  const create = (pool: AgentOptions): Agent => new ProxyAgent(proxy, { ...tls, ...pool });
  return { reads: create(READ_POOL), writes: create(WRITE_POOL) };
}

/** The proxy agents do not pass an IP address on to TLS, which would then check the certificate for "localhost". */
async function identityCheck(hostname: string): Promise<ConnectionOptions> {
  const { checkServerIdentity } = await import('node:tls');
  return { checkServerIdentity: (_name, certificate) => checkServerIdentity(hostname, certificate) };
}
