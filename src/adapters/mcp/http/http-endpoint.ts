import type { IncomingMessage, ServerResponse } from 'node:http';
import { isInitializeRequest, type JSONRPCRequest } from '@modelcontextprotocol/server';
import { type BeforeApplicationShutdown, Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { instanceUrl } from '../../../config/values.js';
import type { Caller } from '../../../core/common/caller.js';
import { Clock } from '../../../core/ports/clock.js';
import { Cluster } from '../../../core/ports/cluster.js';
import { Log } from '../../../core/ports/log.js';
import { type HttpRequest, showsForms, showsViews } from '../peer.js';
import { Drain } from '../drain.js';
import { type Era, MODERN_REVISION } from '../eras.js';
import { LISTEN } from '../listen.js';
import { Budget } from '../load/budget.js';
import { CALL_WEIGHT, CONNECTION_WEIGHT, RESULT_WEIGHT, weightOf } from '../load/weight.js';
import { ALL_REVISIONS, checkBatch, negotiatedBy, requireRevision } from '../revisions.js';
import { McpServerFactory } from '../server-factory.js';
import { Rejection, requestIdOf, TRANSPORT_ERROR } from '../wire.js';
import { Authenticator } from '../../auth/authenticator.js';
import { EventStream } from './event-stream.js';
import { Exchange } from './exchange.js';
import { isOver, rejectionFor, sendRejection, turnAway } from './json-reply.js';
import { PostReply, type PostReplyOptions } from './post-reply.js';
import { OriginCheck } from './origin-check.js';
import { discard, readBody } from './read-body.js';
import { acceptsEvents, classify, header } from './read-post.js';
import { RelayLimits } from './relay-limits.js';
import { runRequests } from './run-requests.js';
import { SelfDescribingSessions, type Session, type Sessions, StoredSessions } from './sessions.js';
import { CallRouter } from './call-router.js';
import { Multiplexer } from './multiplexer.js';
import { whenClosed } from './when-closed.js';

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
    private readonly budget: Budget,
    private readonly cluster: Cluster,
    private readonly log: Log,
    clock: Clock,
  ) {
    this.originCheck = new OriginCheck(config);
    this.sessions = config.stateless ? new SelfDescribingSessions() : new StoredSessions(config, clock);
    const relays = new RelayLimits({ perSecond: config.rateLimitRps, burst: config.rateLimitBurst, running: 0 }, clock);
    this.router = new CallRouter(() => this.multiplexers.legacy, cluster, relays, log);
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
      const { caller, exchange } = await this.identify(response, framework);
      body = await readBody(exchange, framework.body, this.config.maxRequestBodyBytes);
      await this.post(exchange, { caller, request: framework }, body);
    } catch (error) {
      const rejection = isOver(response) ? undefined : rejectionFor(error, this.log);
      // A connection that closes under a client who is still sending would take the advice to retry with it.
      if (rejection?.extra.headers?.['Retry-After'] && !response.shouldKeepAlive) await discard(request);
      if (rejection && !isOver(response)) sendRejection(response, rejection, requestIdOf(body));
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
    await this.authenticator.close?.();
  }

  /** Ignoring the header would send the caller's token, and its writes, to an instance that it did not mean. */
  private checkInstance(named: string | undefined): void {
    if (!named || instanceUrl.read(named) === this.config.gitlabUrl) return;
    const advice = 'Remove the header to use the instance that the operator chose.';
    throw new Rejection(403, TRANSPORT_ERROR, `GITLAB-URL names a GitLab that this server does not serve. ${advice}`);
  }

  private async identify(
    response: ServerResponse,
    framework: HttpRequest,
  ): Promise<{ caller: Caller; exchange: Exchange }> {
    const caller = await this.authenticator.authenticate(response.req, framework);
    const exchange = Exchange.of(response, this.budget);
    exchange.hold.assignTo(caller.id);
    return { caller, exchange };
  }

  private async post(
    exchange: Exchange,
    sender: Pick<PostReplyOptions, 'caller' | 'request'>,
    body: unknown,
  ): Promise<void> {
    const { response, hold } = exchange;
    const { req: request } = response;
    const { caller } = sender;
    const { era, messages } = classify(request, body);
    const requests = messages.filter((message): message is JSONRPCRequest => 'method' in message && 'id' in message);
    const isHandshake = !Array.isArray(body) && requests[0]?.method === 'initialize';
    let session =
      era === 'legacy' && !isHandshake ? this.sessions.find(caller, header(request, 'mcp-session-id')) : undefined;
    if (Array.isArray(body)) checkBatch(body, header(request, 'mcp-protocol-version') ?? session?.revision);
    // First, so that a cancel makes room for a request beside it.
    for (const message of messages) await this.router.route(message, caller, session);
    if (requests.length === 0) return void response.writeHead(202).end();

    const multiplexer = this.multiplexers[era] ?? (await this.connect(era));
    // The client left, or was turned away, while it was being identified.
    if (isOver(response)) return;
    const perRequest = CALL_WEIGHT + (Array.isArray(body) ? RESULT_WEIGHT : 0);
    hold.resize(CONNECTION_WEIGHT + requests.length * perRequest + weightOf(body));
    if (era === 'legacy' && isHandshake) session = this.openSession(response, caller, body);
    const accepts = acceptsEvents(request);
    // A listen is nothing but its stream.
    const isListen = era === 'modern' && requests[0]!.method === LISTEN;
    if (isListen && !accepts) throw new Rejection(406, TRANSPORT_ERROR, `${LISTEN} needs text/event-stream in Accept.`);
    const reply = new PostReply(exchange, {
      caller,
      request: sender.request,
      era,
      session,
      json: (this.config.jsonResponse && !isListen) || !accepts,
      acceptsEvents: accepts,
      batch: Array.isArray(body),
      requestCount: requests.length,
      method: requests[0]!.method,
      clientRequestId: Array.isArray(body) ? undefined : requests[0]!.id,
      cluster: this.cluster,
      // The other members of a batch may have acted, and the client would send them again.
      scopeChallenge: Array.isArray(body) ? undefined : this.authenticator.scopeChallenge?.(caller),
    });
    this.arriving.delete(response);
    await runRequests(requests, multiplexer, reply, exchange);
  }

  /** An `initialize` that the SDK is going to refuse gets none. */
  private openSession(response: ServerResponse, caller: Caller, initialize: unknown): Session | undefined {
    if (!isInitializeRequest(initialize)) return undefined;
    const { capabilities } = initialize.params;
    const handshake = {
      revision: negotiatedBy(initialize),
      showsForms: showsForms(capabilities),
      showsViews: showsViews(capabilities),
    };
    const session = this.sessions.open(caller, handshake);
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
    const revision = header(request, 'mcp-protocol-version');
    if (revision !== undefined) requireRevision(revision, ALL_REVISIONS);
    const isStored = sessions instanceof StoredSessions && revision !== MODERN_REVISION;
    if (!isStored || (request.method !== 'GET' && request.method !== 'DELETE')) {
      throw new Rejection(405, TRANSPORT_ERROR, 'Method not allowed: send MCP messages by POST.', {
        headers: { Allow: isStored ? 'GET, POST, DELETE' : 'POST' },
      });
    }
    const { caller, exchange } = await this.identify(response, framework);
    const session = sessions.find(caller, header(request, 'mcp-session-id'));
    if (request.method === 'DELETE') {
      this.multiplexers.legacy?.cancel(caller.id, session.id);
      session.end();
      return void response.writeHead(200).end();
    }
    if (isOver(response)) return;
    exchange.hold.resize(CONNECTION_WEIGHT);
    // A client that reconnects may not know that its old stream is dead, and neither do we.
    session.stream?.end();
    session.stream = new EventStream(exchange);
    session.stream.start();
    session.hold();
    whenClosed(response, () => session.release());
  }

  private async connect(era: Era): Promise<Multiplexer> {
    const serving = this.config.stateless ? 'stateless' : 'sessions';
    const server = this.factory.create(era, serving, (context) => multiplexer.replyTo(context.mcpReq.id));
    const multiplexer: Multiplexer = new Multiplexer((message) => server.takePlainCall(message, multiplexer));
    await server.connect(multiplexer);
    // Two first requests may race; the loser's server is never used.
    return (this.multiplexers[era] ??= multiplexer);
  }
}
