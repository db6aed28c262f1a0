import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Notification,
  type RequestId,
} from '@modelcontextprotocol/server';
import type { Caller } from '../../core/common/caller.js';
import type { CallContext } from './call-context.js';

export interface HttpRequest {
  readonly headers: Readonly<Record<string, unknown>>;
  /** Present where the application's parser has already read it. */
  readonly body?: unknown;
}

/** What a server's clients are on: one connection such as stdio, or HTTP with or without stored sessions. */
export type Serving = 'connection' | 'sessions' | 'stateless';

/** A way to one client that outlasts its requests: its connection, or its stored session. */
export interface Channel {
  /** Aborts once the client has gone for good. */
  readonly closed: AbortSignal;
  /** False while the client of a session holds no stream. */
  readonly isOpen: boolean;
  /** It rejects if nothing can carry the notification. */
  notify(notification: Notification): Promise<void>;
}

/** What a transport knows of the client behind one request. */
export interface Peer {
  readonly caller: Caller;
  /** Over HTTP, the request as the web framework has it. */
  readonly request?: HttpRequest;
  /** Whether a client from before 2026-07-28 said that it can show forms. Later ones say so in each request. */
  readonly showsForms: boolean;
  /** The same for the views of MCP Apps. */
  readonly showsViews: boolean;
  /** Why the server cannot send this client a request, if it cannot. */
  readonly whyUnreachable?: string;
  /** Why an answer might not find its way back to this call just now. */
  readonly outage?: string;
  /** A frame and the result can reach the client at the same moment, or in the wrong order. */
  readonly framesRaceResult: boolean;
  /** A way past the SDK's connection, which tries two schemas on each message: too much for a download's frames. */
  readonly notify?: (notification: Notification) => Promise<void>;
  readonly channel?: Channel;
  /** The id that the client gave a request that came alone, where the SDK sees another. */
  readonly clientRequestId?: RequestId;
  /** The call failed for its sign-in's scopes. A transport that can have the client ask for more answers with that. */
  askForMoreScope?(): void;
}

export function showsForms(capabilities: ClientCapabilities | undefined): boolean {
  const elicitation = capabilities?.elicitation;
  // An empty declaration means forms: it predates the URL mode.
  return !!elicitation && (elicitation.form !== undefined || elicitation.url === undefined);
}

export const VIEW_MIME_TYPE = 'text/html;profile=mcp-app';

export function showsViews(capabilities: ClientCapabilities | undefined): boolean {
  const mimeTypes = capabilities?.extensions?.['io.modelcontextprotocol/ui']?.mimeTypes;
  return Array.isArray(mimeTypes) && mimeTypes.includes(VIEW_MIME_TYPE);
}

/** What a client of 2026-07-28 declares in this request. */
export function capabilitiesIn({ mcpReq }: CallContext): ClientCapabilities | undefined {
  const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
  return envelope?.[CLIENT_CAPABILITIES_META_KEY];
}

/** In either era. */
export function wantsViews(peer: Peer, context: CallContext): boolean {
  return peer.showsViews || showsViews(capabilitiesIn(context));
}
