import type { ApiPath } from '../gitlab/path.js';
import type { Footprint } from '../gitlab/footprint.js';
import type { CancelSignal } from '../common/cancellation.js';
import type { JsonObject } from '../common/json.js';

export type Method = 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface Upload {
  readonly contentType: string;
  readonly length: number;
  /**
   * Pulled at the connection's pace: a chunk has left before the next is asked for, so its memory may then be reused.
   * Opened again if a request that GitLab did not act on is repeated.
   */
  open(): AsyncIterable<Uint8Array>;
}

/** A wait or a watch: something that reads the same thing again and again. */
export interface Poller {
  readonly callerId: string;
  /** Aborts when it has ended. */
  readonly signal: AbortSignal;
}

export interface GitLabRequest {
  readonly method: Method;
  /** True if it changes nothing, so that it may be repeated. Left out, only a GET or a HEAD counts as a read. */
  readonly reads?: boolean;
  /** What its action declares that it touches. Left out, `--allowed-projects` goes by its path and parameter names. */
  readonly footprint?: Footprint;
  /** Below `/api/v4`. */
  readonly path: ApiPath;
  /** The path is below the instance's root instead, as OAuth's routes are. */
  readonly outsideApi?: boolean;
  /** Arrays go as `a[]=1`, objects as `a[b]=1`; `undefined` is left out. */
  readonly query?: JsonObject;
  readonly json?: JsonObject;
  readonly upload?: Upload;
  /** For the routes that take a runner's token in a header. Like the caller's, it goes to no other origin. */
  readonly runnerToken?: string;
  /** False where the caller repeats the request itself, as a poll does. */
  readonly retry?: boolean;
  /** Whose poll this is. The runner then lets it share a reply with the caller's other polls. */
  readonly poller?: Poller;
  /** Of a write: a warning, if the object that GitLab answers with is not what was asked for. */
  readonly compare?: (reply: JsonObject) => string | undefined;
}

/** The methods that HTTP defines as changing nothing. */
export function isSafeMethod(method: Method): boolean {
  return method === 'GET' || method === 'HEAD';
}

export function isRead({ method, reads }: GitLabRequest): boolean {
  return reads ?? isSafeMethod(method);
}

/** W3C trace context. */
export interface TraceHeaders {
  readonly traceparent: string;
  readonly tracestate?: string;
}

export interface Access {
  readonly token: string;
  readonly signal: AbortSignal;
  /** Where present, it follows `signal`, and is cheaper to get. */
  readonly cancellation?: CancelSignal;
  /** Like the token, it goes to GitLab and to no other origin. */
  readonly trace?: TraceHeaders;
}

export function cancelSignalOf(access: Access): CancelSignal {
  return access.cancellation ?? access.signal;
}

export interface GitLabReply<Body> {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly body: Body;
}

/**
 * GitLab's REST API. Both methods resolve for 2xx and 304 and throw `GitLabError` otherwise, or the signal's reason
 * once it aborts. Neither sends a write twice.
 */
export abstract class GitLab {
  /** The body as parsed JSON; `undefined` if there is none. */
  abstract request(request: GitLabRequest, access: Access): Promise<GitLabReply<unknown>>;
  /** The body as it arrives. Iteration throws if it is cut short; leaving the loop closes the connection. */
  abstract open(request: GitLabRequest, access: Access): Promise<GitLabReply<AsyncIterable<Uint8Array>>>;
}
