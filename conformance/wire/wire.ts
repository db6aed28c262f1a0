import type { Id, Message, RpcError } from './messages.js';

/** How a message came: on stdout, in the answer to a POST, or on the standalone GET stream. */
export type Via = 'stdio' | 'post' | 'get';

/** What the headers of an HTTP response say. */
export interface Head {
  status: number;
  isStream: boolean;
  encoding?: string;
}

export interface Listener {
  /** One line or event. `stream` is the request whose HTTP response carried it. */
  receive(text: string, via: Via, stream?: Id): void;
  received(bytes: number): void;
  /** A response to this request has begun. There is one more each time that its stream is resumed. */
  opened?(stream: Id, head: Head): void;
  /** Whether this request is still unanswered, so that its stream is worth resuming. */
  awaits?(stream: Id): boolean;
  /** Nothing more can come for this request. `error` is a JSON-RPC error that came without the request's id. */
  ended(stream: Id, why: string, error?: RpcError): void;
  /** Nothing more can come at all. */
  fail(why: string): void;
  readonly failure?: string;
}

export interface Wire {
  readonly kind: 'stdio' | 'http';
  /** The MCP session that an HTTP server has handed out. */
  readonly sessionId?: string;
  /** Resolves once the server has the message, or cannot get it. */
  send(message: Message, revision?: string): Promise<void>;
  /** Opens the standalone stream, and gives the HTTP status. */
  listen?(revision: string): Promise<number>;
  /** Whether the server is on the HTTP+SSE transport of 2024-11-05. */
  isLegacySse?(): Promise<boolean>;
  /** Closes the response stream of a request. */
  drop?(stream: Id): void;
  close(): Promise<void>;
}

export type OpenWire = (listener: Listener) => Wire;

/** The server crashed, flooded, refused us, or let a wait run out. */
export class Breakdown extends Error {}
export class Timeout extends Breakdown {}
/** The server said, in the protocol, that it does not speak a revision. */
export class UnspokenRevision extends Breakdown {}
