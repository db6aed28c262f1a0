import { type IncomingMessage, type OutgoingHttpHeader, ServerResponse } from 'node:http';
import type { Invocation } from '../../core/call/hook.js';

type Headers = Record<string, OutgoingHttpHeader>;

/**
 * The response that an action's enhancers see. The real one carries MCP messages, perhaps of other calls too, so this
 * takes what Express's and Fastify's take, sends nothing, and keeps what a filter replies.
 */
export class ActionResponse extends ServerResponse {
  readonly raw = this;
  readonly locals: object;
  sent = false;
  body?: unknown;

  constructor(
    request: object,
    readonly invocation: Invocation,
  ) {
    super(request as IncomingMessage);
    this.locals = (request as { res?: { locals?: object } }).res?.locals ?? {};
  }

  status(statusCode: number): this {
    this.statusCode = statusCode;
    return this;
  }

  code(statusCode: number): this {
    return this.status(statusCode);
  }

  send(body?: unknown): this {
    this.sent = true;
    this.body = body;
    return this;
  }

  json(body: unknown): this {
    return this.send(body);
  }

  sendStatus(statusCode: number): this {
    return this.status(statusCode).send();
  }

  override end(body?: unknown): this {
    return this.send(body);
  }

  header(name: string | Headers, value: OutgoingHttpHeader = ''): this {
    for (const entry of Object.entries(typeof name === 'string' ? { [name]: value } : name)) this.setHeader(...entry);
    return this;
  }

  set(name: string | Headers, value?: OutgoingHttpHeader): this {
    return this.header(name, value);
  }

  headers(headers: Headers): this {
    return this.header(headers);
  }

  get(name: string): OutgoingHttpHeader | undefined {
    return this.getHeader(name);
  }

  type(contentType: string): this {
    return this.header('content-type', contentType);
  }

  cookie(): this {
    return this;
  }

  clearCookie(): this {
    return this;
  }
}
