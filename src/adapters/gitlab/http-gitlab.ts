import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { CancelSignal } from '../../core/common/cancellation.js';
import { ActionError } from '../../core/common/errors.js';
import { holdsMoreValuesThan, nestsDeeperThan } from '../../core/common/json.js';
import type { Clock } from '../../core/ports/clock.js';
import {
  type Access,
  cancelSignalOf,
  GitLab,
  type GitLabReply,
  type GitLabRequest,
  isRead,
  isSafeMethod,
} from '../../core/ports/gitlab.js';
import { Connections, type Connector } from './connections.js';
import { RoundTrip, NetworkFault } from './round-trip.js';
import { type SentRequest, isHtml, looksLikeMarkup, networkError, refusal, unusable } from './faults.js';
import { queryString } from './query.js';
import { Retries } from './retry.js';
import type { ClientCertificate, Trust } from './tls-options.js';

export interface HttpGitLabOptions extends Trust, ClientCertificate {
  readonly gitlabUrl: string;
  /** By name, in lower case. Only GitLab's own origin gets them. */
  readonly extraHeaders?: Readonly<Record<string, string>>;
  readonly tokenHeader?: 'authorization' | 'private-token';
}

/** The first request, or one that a redirect leads to. */
interface Hop extends SentRequest {
  readonly path: string;
  readonly trace?: Access['trace'];
}

/** A success whose body is still to be read. */
interface OpenResponse {
  readonly hop: Hop;
  readonly roundTrip: RoundTrip;
  readonly response: IncomingMessage;
  readonly status: number;
}

const MAX_JSON_MIB = 32;
const MAX_JSON_DEPTH = 64;
const MAX_JSON_VALUES = 2_000_000;
const MAX_ERROR_BYTES = 64 * 1024;
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

/** GitLab ends its own work on a request after 60 s, but first moves an upload into its storage. */
const SILENCE_LIMIT_MS = { read: 30_000, other: 75_000, upload: 300_000 };

export class HttpGitLab extends GitLab {
  private readonly instance: URL;
  private readonly root: string;
  private readonly apiRoot: string;
  private readonly connections: Connections;
  private readonly retries: Retries;
  private home?: Connector;

  constructor(
    private readonly options: HttpGitLabOptions,
    private readonly clock: Clock,
    /** Told the size of each chunk of a download, once it has been used. */
    private readonly onChunkSpent?: (bytes: number) => void,
  ) {
    super();
    this.instance = new URL(options.gitlabUrl);
    this.root = this.instance.pathname.replace(/\/$/, '');
    this.apiRoot = `${this.root}/api/v4`;
    this.connections = new Connections(options);
    this.retries = new Retries(clock);
  }

  request(request: GitLabRequest, access: Access): Promise<GitLabReply<unknown>> {
    return this.retries.run(request, access, async () => {
      const answer = await this.follow(request, access, false);
      return replyOf(answer, await readJson(answer));
    });
  }

  open(request: GitLabRequest, access: Access): Promise<GitLabReply<AsyncIterable<Uint8Array>>> {
    return this.retries.run(request, access, async () => {
      const answer = await this.follow(request, access, true);
      const { headers } = answer.response;
      // A stored HTML file comes as an attachment; a sign-in page does not.
      if (isHtml(answer.response) && !headers['content-disposition'] && !headers['x-checksum-sha256']) {
        answer.roundTrip.end();
        throw unusable(answer.hop, answer.status, 'with an HTML page in place of the content');
      }
      return replyOf(answer, chunksOf(answer, this.onChunkSpent));
    });
  }

  close(): Promise<void> {
    return this.connections.close();
  }

  /** One attempt: the request, and the redirects that it leads to. */
  private async follow(request: GitLabRequest, access: Access, isDownload: boolean): Promise<OpenResponse> {
    const { token, trace } = access;
    const signal = cancelSignalOf(access);
    const connector = (this.home ??= await this.connections.connectorFor(this.instance, this.options));
    const path = (request.outsideApi ? this.root : this.apiRoot) + request.path + queryString(request.query);
    const { extraHeaders } = this.options;
    let hop: Hop = { connector, path, token, extraHeaders, trace, method: request.method, isRead: isRead(request) };
    const kind = request.upload ? 'upload' : hop.isRead && !isDownload ? 'read' : 'other';

    for (let redirects = 0; ; redirects++) {
      const answer = await this.send(request, hop, signal, SILENCE_LIMIT_MS[kind], isDownload);
      const { roundTrip, response, status } = answer;
      if (status < 300 || status === 304) {
        if (roundTrip.unsent === 0) return answer;
        roundTrip.end();
        throw unusable(hop, status, 'before it had the whole upload');
      }

      // The status tells enough if the body is lost.
      const text = await roundTrip.text(response, MAX_ERROR_BYTES).catch(() => signal.throwIfAborted());
      const { location } = response.headers;
      if (!location || !REDIRECTS.includes(status)) throw refusal(hop, response, text ?? '', this.clock.now());
      if (redirects === MAX_REDIRECTS) throw unusable(hop, status, `after ${MAX_REDIRECTS} redirects`);
      hop = await this.nextHop(hop, status, location, isDownload);
    }
  }

  private async send(
    request: GitLabRequest,
    hop: Hop,
    signal: CancelSignal,
    silenceLimitMs: number,
    isDownload: boolean,
  ): Promise<OpenResponse> {
    signal.throwIfAborted();
    const body = request.upload ?? (request.json && JSON.stringify(request.json));
    const headers: OutgoingHttpHeaders = {
      'user-agent': 'nestjs-gitlab-mcp',
      // A download's progress counts the bytes of the file itself.
      'accept-encoding': isDownload ? 'identity' : 'gzip',
      ...hop.trace,
      ...hop.extraHeaders,
    };
    if (hop.token && this.options.tokenHeader === 'private-token') headers['private-token'] = checked(hop.token);
    else if (hop.token) headers.authorization = `Bearer ${checked(hop.token)}`;
    if (hop.token && request.runnerToken) headers['runner-token'] = request.runnerToken;
    if (body) {
      headers['content-type'] = typeof body === 'string' ? 'application/json' : body.contentType;
      headers['content-length'] = typeof body === 'string' ? Buffer.byteLength(body) : body.length;
    }
    const outgoing = hop.connector.start({ method: request.method, path: hop.path, headers }, hop.isRead);
    const roundTrip = new RoundTrip(outgoing, signal, this.clock, silenceLimitMs);
    try {
      const response = await roundTrip.send(body);
      return { hop, roundTrip, response, status: response.statusCode ?? 0 };
    } catch (error) {
      throw asNetworkError(hop, error);
    }
  }

  /** Only downloads leave GitLab's origin, and the token and the extra headers never do. */
  private async nextHop(from: Hop, status: number, location: string, isDownload: boolean): Promise<Hop> {
    const here = from.connector.origin + from.path;
    const target = URL.canParse(location, here) ? new URL(location, here) : undefined;
    if (!target || !/^https?:$/.test(target.protocol)) throw unusable(from, status, 'with an unusable redirect');
    const path = target.pathname + target.search;

    // A request with a body is never sent to a second address.
    if (from.isRead && isSafeMethod(from.method)) {
      if (target.origin === from.connector.origin) return { ...from, path };
      // GitLab names a moved project's new place under its public address, which need not be the one that we call.
      const moved = status === 301 && /\/api\/v4(\/projects\/\d+\b.*)/.exec(path)?.[1];
      if (moved && this.apiRoot + moved !== from.path) return { ...from, path: this.apiRoot + moved };
      if (isDownload)
        return { connector: await this.connections.connectorFor(target), path, method: from.method, isRead: true };
    }
    const advice = "Set GITLAB_URL to GitLab's own address, and check for a sign-in gateway in front of it.";
    throw unusable(from, status, `with a redirect to ${target.origin}, which was not followed`, advice, 'gateway');
  }
}

function checked(token: string): string {
  if (/^[\x20-\x7e]+$/.test(token)) return token;
  throw new ActionError('input', 'The GitLab token holds a line break or another stray character. Copy it again.');
}

function replyOf<Body>({ status, response }: OpenResponse, body: Body): GitLabReply<Body> {
  return { status, headers: response.headers as GitLabReply<Body>['headers'], body };
}

function asNetworkError(hop: Hop, error: unknown): unknown {
  return error instanceof NetworkFault ? networkError(hop, error) : error;
}

async function readJson({ hop, roundTrip, response, status }: OpenResponse): Promise<unknown> {
  try {
    const text = await roundTrip.text(response, MAX_JSON_MIB * 2 ** 20);
    if (text === undefined) {
      throw unusable(hop, status, `with more than the limit of ${MAX_JSON_MIB} MiB`, 'Ask for less at a time.');
    }
    if (looksLikeMarkup(text)) throw unusable(hop, status, 'with an HTML page, not JSON', undefined, 'gateway');
    if (holdsMoreValuesThan(text, MAX_JSON_VALUES)) {
      throw unusable(hop, status, `with more than the limit of ${MAX_JSON_VALUES} values`, 'Ask for less at a time.');
    }
    const body: unknown = text.trim() ? JSON.parse(text) : undefined;
    if (!nestsDeeperThan(body, MAX_JSON_DEPTH)) return body;
    throw unusable(hop, status, `with JSON nested more than ${MAX_JSON_DEPTH} deep`);
  } catch (error) {
    throw error instanceof SyntaxError
      ? unusable(hop, status, 'with something other than JSON')
      : asNetworkError(hop, error);
  }
}

async function* chunksOf(
  { hop, roundTrip, response }: OpenResponse,
  onSpent?: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of roundTrip.chunks(response)) {
      yield chunk;
      onSpent?.(chunk.length);
    }
  } catch (error) {
    throw asNetworkError(hop, error);
  }
}
