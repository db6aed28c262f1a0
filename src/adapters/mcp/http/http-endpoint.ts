import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  isInitializeRequest,
  type JSONRPCRequest,
  ProtocolErrorCode,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { type BeforeApplicationShutdown, Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import { instanceUrl } from '../../../config/values.js';
import type { Caller } from '../../../core/common/caller.js';
import { messageOf } from '../../../core/common/errors.js';
import { Clock } from '../../../core/ports/clock.js';
import { Cluster } from '../../../core/ports/cluster.js';
import { Log } from '../../../core/ports/log.js';
import { type HttpRequest, showsForms, showsViews } from '../peer.js';
import { Drain } from '../drain.js';
import { type Era, MODERN_REVISION } from '../eras.js';
import { LISTEN } from '../listen.js';
import { Budget } from '../load/budget.js';
import { nextTurn } from '../load/turns.js';
import { CALL_WEIGHT, CONNECTION_WEIGHT, RESULT_WEIGHT, weightOf } from '../load/weight.js';
import { checkBatch, negotiatedBy, requireRevision } from '../revisions.js';
import { McpServerFactory } from '../server-factory.js';
import { jsonOf, Rejection, requestIdOf, TRANSPORT_ERROR } from '../wire.js';
import { AuthError, Authenticator } from '../../auth/authenticator.js';
import { EventStream } from './event-stream.js';
import { Exchange } from './exchange.js';
import { PostReply, type PostReplyOptions, sendJson } from './post-reply.js';
import { OriginCheck } from './origin-check.js';
import { discard, readBody } from './read-body.js';
import { classify, header } from './read-post.js';
import { RelayLimits } from './relay-limits.js';
import { SelfDescribingSessions, type Session, type Sessions, StoredSessions } from './sessions.js';
import { CallRouter } from './call-router.js';
import { Multiplexer } from './multiplexer.js';
import { whenClosed } from './when-closed.js';

const PUSHED_OUT = new Rejection(
  503,
  TRANSPORT_ERROR,
  'The server is overloaded, and stopped this call to make room (--max-in-flight-bytes). A write may have taken effect: check before trying again.',
);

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
      const rejection = isOver(response) ? undefined : this.rejectionFor(error);
      // A connection that closes under a client who is still sending would take the advice to retry with it.
      if (rejection?.extra.headers?.['Retry-After'] && !response.shouldKeepAlive) await discard(request);
      if (rejection && !isOver(response))
        sendJson(response, rejection.status, jsonOf(rejection.toResponse(requestIdOf(body))), rejection.extra.headers);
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
    await run(requests, multiplexer, reply, exchange);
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
    if (revision !== undefined) requireRevision(revision, [MODERN_REVISION, ...SUPPORTED_PROTOCOL_VERSIONS]);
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

  private rejectionFor(error: unknown): Rejection {
    if (error instanceof Rejection) return error;
    if (error instanceof AuthError)
      return new Rejection(error.status, TRANSPORT_ERROR, error.message, { headers: error.headers });
    this.log.write('error', 'an HTTP request failed unexpectedly', { error: messageOf(error) });
    return new Rejection(500, ProtocolErrorCode.InternalError, "Internal error. The cause is in the server's log.");
  }
}

/** The members of a batch start in turns, each only if the results so far have left room. */
async function run(
  requests: JSONRPCRequest[],
  multiplexer: Multiplexer,
  reply: PostReply,
  exchange: Exchange,
): Promise<void> {
  const { hold, response } = exchange;
  const ids = requests.map(({ id }) => multiplexer.open(id, reply));
  exchange.stop = () => ids.forEach((id) => multiplexer.abort(id, PUSHED_OUT));
  // In 2026-07-28 that is the cancel. In stateless mode nobody could get the result.
  if (!reply.session?.outlivesStreams) whenClosed(response, () => ids.forEach((id) => multiplexer.abort(id)));
  for (const [index, id] of ids.entries()) {
    if (index > 0) await nextTurn();
    try {
      if (index > 0) hold.resize(hold.bytes);
    } catch (error) {
      multiplexer.abort(id, error as Rejection);
    }
    multiplexer.run(id, requests[index]!);
  }
}

function isOver(response: ServerResponse): boolean {
  return response.destroyed || response.writableEnded || response.req.socket.destroyed;
}

function turnAway(response: ServerResponse): void {
  if (response.headersSent) return;
  const message = 'The server is shutting down. Nothing was done: send the request again.';
  const rejection = new Rejection(503, TRANSPORT_ERROR, message);
  sendJson(response, 503, jsonOf(rejection.toResponse(undefined)), { 'Retry-After': '1', Connection: 'close' });
}

function acceptsEvents(request: IncomingMessage): boolean {
  return /text\/(event-stream|\*)|\*\/\*/i.test(header(request, 'accept') ?? '*/*');
}
