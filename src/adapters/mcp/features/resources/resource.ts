import type { ServerContext } from '@modelcontextprotocol/server';
import type { Action } from '../../../../core/action/action.js';
import type { CallOrigin } from '../../../../core/call/request.js';
import type { JsonObject } from '../../../../core/common/json.js';
import type { Peer } from '../../peer.js';

/** The values in a URI, percent-decoded. */
export type UriVariables = Readonly<Record<string, string>>;

/** Without a `mimeType`, it has the resource's. */
export type ResourcePart = ({ text: string } | { blob: string }) & { mimeType?: string; _meta?: JsonObject };

export interface Reading {
  /** Empty where there is no such resource. */
  readonly contents: readonly ResourcePart[];
  readonly _meta?: JsonObject;
}

/** One resource or, with `{variables}` in its URI, a template. */
export interface Resource {
  readonly uri: string;
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
  readonly mimeType: string;
  /** In bytes. */
  readonly size?: number;
  /** The action whose data it gives. While that is off, it is hidden. */
  readonly action?: string | Action;
  /** A client may ask to hear when it changes. */
  readonly subscribable?: boolean;
  /** It is the same for every caller and for the life of the server, so clients and gateways may cache it. */
  readonly isStatic?: boolean;
  /** For a resource that only some clients can use. The others neither list nor read it. */
  isFor?(peer: Peer, context: ServerContext): boolean;
  read(variables: UriVariables, origin: CallOrigin): Reading | Promise<Reading>;
}

export const JSON_TYPE = 'application/json';

export function jsonPart(value: unknown): ResourcePart {
  return { text: JSON.stringify(value) };
}
