import type { IncomingMessage, ServerResponse } from 'node:http';
import { type ClientCapabilities, type JSONRPCRequest, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { type BeforeApplicationShutdown, Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { instanceUrl } from '../../../config/values.js';
import type { Caller } from '../../../core/common/caller.js';
import { messageOf } from '../../../core/common/errors.js';
import { Clock } from '../../../core/ports/clock.js';
import { Cluster } from '../../../core/ports/cluster.js';
import { Log } from '../../../core/ports/log.js';
import { type HttpRequest, showsForms } from '../peer.js';
import { Drain } from '../drain.js';
import type { Era } from '../eras.js';
import { McpServerFactory } from '../server-factory.js';
import { Rejection, requestIdOf, TRANSPORT_ERROR } from '../wire.js';
import { AuthError, Authenticator } from '../../auth/authenticator.js';
import { EventStream } from './event-stream.js';
import { PostReply, type PostReplyOptions, sendJson } from './post-reply.js';
import { OriginCheck } from './origin-check.js';
import { classify, header, readBody } from './read-post.js';
import { SelfDescribingSessions, type Session, type Sessions, StoredSessions } from './sessions.js';
import { CallRouter } from './call-router.js';
import { Multiplexer } from './multiplexer.js';

/** MCP's Streamable HTTP transport on Node's own request and response, so it mounts on any framework. */
@Injectable()
export class HttpEndpoint implements BeforeApplicationShutdown {
  private readonly originCheck: OriginCheck;
  private readonly sessions: Sessions;
  private readonly router: CallRouter;
  private readonly multiplexers: Partial<Record<Era, Multiplexer>> = {};
  /** Responses whose request has not become a call yet: its caller is being identified, or its body is on its way. */
  private readonly arriving = new Set<ServerResponse>();
  private isClosed = false;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly factory: McpServerFactory,
    private readonly authenticator: Authenticator,
    private readonly drain: Drain,
    private readonly cluster: Cluster,
    private readonly log: Log,
    clock: Clock,
  ) {
    this.originCheck = new OriginCheck(config);
    this.sessions = config.stateless ? new SelfDescribingSessions() : new StoredSessions(config, clock);
    this.router = new CallRouter(() => this.multiplexers.legacy, cluster, log);
  }

  /** `framework` is the same request as the web framework has it, with whatever the application put on it. */
  async handle(request: IncomingMessage, response: ServerResponse, framework: HttpRequest = request): Promise<void> {
    if (this.isClosed) return turnAway(response);
    let body: unknown;
    this.arriving.add(response);
    try {
      this.originCheck.check(request, response);
      if (request.method === 'OPTIONS') return void response.writeHead(204).end();
      this.checkInstance(header(request, 'gitlab-url'));
      if (request.method !== 'POST') return await this.serveSession(request, response, framework);
      const caller = await this.authenticator.authenticate(request, framework);
      body = await readBody(request, framework.body, this.config.maxRequestBodyBytes);
      await this.post(request, response, { caller, request: framework }, body);
    } catch (error) {
      if (isOver(response)) return;
      const rejection = this.rejectionFor(error);
      sendJson(response, rejection.status, rejection.toResponse(requestIdOf(body)), rejection.extra.headers);
    } finally {
      this.arriving.delete(response);
    }
  }

  /** After the drain, ends every stream and takes no more: an open response would keep the listener from closing. */
  async beforeApplicationShutdown(): Promise<void> {
    await this.drain.run();
    this.isClosed = true;
    for (const response of this.arriving) turnAway(response);
    for (const multiplexer of Object.values(this.multiplexers)) await multiplexer.close();
    if (this.sessions instanceof StoredSessions) this.sessions.endAll();
  }

  /** Ignoring the header would send the caller's token, and its writes, to an instance that it did not mean. */
  private checkInstance(named: string | undefined): void {
    if (!named || instanceUrl.read(named) === this.config.gitlabUrl) return;
    const advice = 'Remove the header to use the instance that the operator chose.';
    throw new Rejection(403, TRANSPORT_ERROR, `GITLAB-URL names a GitLab that this server does not serve. ${advice}`);
  }

  private async post(
    request: IncomingMessage,
    response: ServerResponse,
    sender: Pick<PostReplyOptions, 'caller' | 'request'>,
    body: unknown,
  ): Promise<void> {
    const { caller } = sender;
    const { era, messages } = classify(request, body);
    const requests = messages.filter((message): message is JSONRPCRequest => 'method' in message && 'id' in message);
    const session = era === 'legacy' ? this.sessionFor(request, response, caller, requests) : undefined;
    for (const message of messages) await this.router.route(message, caller, session);
    if (requests.length === 0) return void response.writeHead(202).end();

    const multiplexer = this.multiplexers[era] ?? (await this.connect(era));
    // The client left, or was turned away, while it was being identified; its close event will not come again.
    if (isOver(response)) return;
    const json = this.config.jsonResponse || !acceptsEvents(request);
    const reply = new PostReply(response, {
      caller,
      request: sender.request,
      era,
      session,
      json,
      batch: Array.isArray(body),
      requestCount: requests.length,
      cluster: this.cluster,
    });
    const ids = requests.map((message) => multiplexer.open(message, reply));
    // In 2026-07-28 that is the cancel. In stateless mode nobody could get the result.
    if (!session?.outlivesStreams) response.once('close', () => ids.forEach((id) => multiplexer.abort(id)));
  }

  private sessionFor(
    request: IncomingMessage,
    response: ServerResponse,
    caller: Caller,
    requests: JSONRPCRequest[],
  ): Session | undefined {
    const initialize = requests.find(({ method }) => method === 'initialize');
    if (!initialize) return this.sessions.find(caller, header(request, 'mcp-session-id'));
    const session = this.sessions.open(
      caller,
      showsForms(initialize.params?.capabilities as ClientCapabilities | undefined),
    );
    response.setHeader('Mcp-Session-Id', session.id);
    return session;
  }

  /** GET opens a session's standalone stream, and DELETE ends the session. */
  private async serveSession(
    request: IncomingMessage,
    response: ServerResponse,
    framework: HttpRequest,
  ): Promise<void> {
    const { sessions } = this;
    const isStored = sessions instanceof StoredSessions;
    if (!isStored || (request.method !== 'GET' && request.method !== 'DELETE')) {
      throw new Rejection(405, TRANSPORT_ERROR, 'Method not allowed: send MCP messages by POST.', {
        headers: { Allow: isStored ? 'GET, POST, DELETE' : 'POST' },
      });
    }
    const caller = await this.authenticator.authenticate(request, framework);
    const session = sessions.find(caller, header(request, 'mcp-session-id'));
    if (request.method === 'DELETE') {
      this.multiplexers.legacy?.cancel(caller.id, session.id);
      session.end();
      return void response.writeHead(200).end();
    }
    if (isOver(response)) return;
    // A client that reconnects may not know that its old stream is dead, and neither do we.
    session.stream?.end();
    session.stream = new EventStream(response);
    session.stream.start();
    session.hold();
    response.once('close', () => session.release());
  }

  private async connect(era: Era): Promise<Multiplexer> {
    const multiplexer = new Multiplexer();
    await this.factory.create(era, (context) => multiplexer.replyTo(context.mcpReq.id)).connect(multiplexer);
    // Two first requests may race; the loser's server is never used.
    return (this.multiplexers[era] ??= multiplexer);
  }

  private rejectionFor(error: unknown): Rejection {
    if (error instanceof Rejection) return error;
    if (error instanceof AuthError)
      return new Rejection(error.status, TRANSPORT_ERROR, error.message, { headers: error.headers });
    this.log.write('error', 'an HTTP request failed unexpectedly', { error: messageOf(error) });
    return new Rejection(500, ProtocolErrorCode.InternalError, "Internal error. The cause is in the server's log.");
  }
}

function isOver(response: ServerResponse): boolean {
  return response.destroyed || response.writableEnded;
}

function turnAway(response: ServerResponse): void {
  if (response.headersSent) return;
  const message = 'The server is shutting down. Nothing was done: send the request again.';
  const rejection = new Rejection(503, TRANSPORT_ERROR, message);
  sendJson(response, 503, rejection.toResponse(undefined), { 'Retry-After': '1', Connection: 'close' });
}

function acceptsEvents(request: IncomingMessage): boolean {
  return /text\/(event-stream|\*)|\*\/\*/i.test(header(request, 'accept') ?? '*/*');
}
