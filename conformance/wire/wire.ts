import type { Id, Message } from './messages.js';

/** How a message came: on stdout, in the answer to a POST, or on the standalone GET stream. */
export type Via = 'stdio' | 'post' | 'get';

export interface Listener {
  /** One line or event. `stream` is the request whose HTTP response carried it. */
  receive(text: string, via: Via, stream?: Id): void;
  received(bytes: number): void;
  /** Nothing more can come for this request. */
  ended(stream: Id, why: string): void;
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
  /** Closes the response stream of a request. */
  drop?(stream: Id): void;
  close(): Promise<void>;
}

export type OpenWire = (listener: Listener) => Wire;
