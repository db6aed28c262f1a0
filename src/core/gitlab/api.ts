import { GitLabError } from '../common/errors.js';
import { isObject, type JsonObject, objectsIn } from '../common/json.js';
import type { Access, GitLab, GitLabReply, GitLabRequest } from '../ports/gitlab.js';
import { pageTokenQuery, paginationOf } from './paging.js';
import type { ApiPath } from './path.js';

/** GitLab as one call sees it: with its caller's token, and stopped by its cancel. */
export class GitLabApi {
  constructor(
    private readonly port: GitLab,
    private readonly access: Access,
    private readonly defaults: Pick<GitLabRequest, 'retry' | 'poller'> & { note?(text: string): void } = {},
  ) {}

  /** For one attempt of a loop that has its own deadline and does its own retrying. */
  singleAttempt(signal: AbortSignal, poller = this.defaults.poller): GitLabApi {
    const { token, trace } = this.access;
    return new GitLabApi(this.port, { token, trace, signal }, { ...this.defaults, retry: false, poller });
  }

  async request(request: GitLabRequest): Promise<GitLabReply<unknown>> {
    const { retry, poller } = this.defaults;
    const { compare } = request;
    // An application's port may copy or store a request, so it gets no function.
    const isAsSent = retry === undefined && !poller && !compare;
    const sent = isAsSent ? request : { retry, poller, ...request, compare: undefined };
    const reply = await this.port.request(sent, this.access);
    // After a 202 the work is still to be done.
    const warning = reply.status !== 202 && isObject(reply.body) && compare?.(reply.body);
    if (warning) this.defaults.note?.(warning);
    return reply;
  }

  open(request: GitLabRequest): Promise<GitLabReply<AsyncIterable<Uint8Array>>> {
    return this.port.open({ retry: this.defaults.retry, ...request }, this.access);
  }

  /** Reads one object. */
  async get<Entity extends object = JsonObject>(path: ApiPath, query?: JsonObject): Promise<NoInfer<Entity>> {
    return objectIn<Entity>(await this.request({ method: 'GET', reads: true, path, query }));
  }

  /** Reads one page of a list. */
  async page<Entity extends object = JsonObject>(path: ApiPath, query?: JsonObject): Promise<NoInfer<Entity>[]> {
    return objectsIn(rowsIn(await this.request({ method: 'GET', reads: true, path, query }))) as Entity[];
  }

  /** Reads a whole list, a page at a time as the loop advances. */
  async *all<Entity extends object = JsonObject>(
    path: ApiPath,
    query: JsonObject = {},
  ): AsyncGenerator<NoInfer<Entity>> {
    let position: JsonObject | undefined = {};
    while (position) {
      const pageQuery: JsonObject = { per_page: 100, ...query, ...position };
      const reply = await this.request({ method: 'GET', reads: true, path, query: pageQuery });
      const rows = rowsIn(reply);
      yield* objectsIn(rows) as Entity[];
      const { page, next_page, next_page_token } = paginationOf(reply, pageQuery);
      if (next_page > page) position = { page: next_page };
      else position = next_page_token && rows.length > 0 ? pageTokenQuery(next_page_token) : undefined;
    }
  }
}

export function objectIn<Entity extends object = JsonObject>({ body, status }: GitLabReply<unknown>): NoInfer<Entity> {
  if (isObject(body)) return body as Entity;
  throw unexpected('an object', status);
}

export function rowsIn({ body, status }: GitLabReply<unknown>): unknown[] {
  if (Array.isArray(body)) return body;
  throw unexpected('a list', status);
}

export function unexpected(expected: string, status: number): GitLabError {
  const advice = 'Check that GITLAB_URL names a GitLab instance; if this was a write, check whether it took effect.';
  return new GitLabError('gitlab', `GitLab answered ${status} without ${expected}. ${advice}`, { status });
}
