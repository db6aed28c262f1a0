import type { Reply } from './reply.js';
import type { LoggedRequest } from './request.js';
import { pathMatcher } from './script.js';
import type { State, Token, UserRecord } from './state.js';

export interface RouteCall {
  request: LoggedRequest;
  /** The `:name` segments of the path, decoded, and `rest` for a final `*`. */
  at: Record<string, string>;
  /** The query and the JSON body together, with `[]` taken off the names. */
  params: Record<string, unknown>;
  /** Where an uploaded body is on disk. */
  file?: string;
  user: UserRecord;
  token: Token;
  state: State;
  /** The instance's address. */
  url: string;
}

export interface ServedRoute {
  method: string;
  path: RegExp;
  params: string[];
  handle: (call: RouteCall) => Reply | Promise<Reply>;
}

/** `params` names every parameter that the route accepts, separated by spaces, with `*` after the required ones. */
export function route(methodAndPath: string, params: string, handle: ServedRoute['handle']): ServedRoute {
  const [method = '', path = ''] = methodAndPath.split(' ');
  return { method, path: pathMatcher(path), params: params.split(/\s+/).filter(Boolean), handle };
}

export class Refusal extends Error {
  constructor(readonly reply: Reply) {
    super(`Refused with ${reply.status}`);
  }
}

export function refuse(status: number, message: unknown): never {
  throw new Refusal({ status, json: { message } });
}

/**
 * For what GitLab has and the stand-in has not. The status is one that GitLab never sends: a 404 would read as "no such
 * object", a 405 as a wrong state, and a 501 as a write that may be done.
 */
export function lacks(what: string): never {
  refuse(421, `The demo does not have ${what}. That is a limit of --demo, not of this server or of GitLab`);
}

/** GitLab words a bad parameter differently from other errors. */
export function badParameter(error: string): never {
  throw new Refusal({ status: 400, json: { error } });
}

export const found = <T>(thing: T | undefined, what?: string): T =>
  thing ?? refuse(404, what ? `404 ${what} Not Found` : '404 Not found');

export const ok = (json: unknown): Reply => ({ json });
export const NO_CONTENT: Reply = { status: 204 };
export const NOT_MODIFIED: Reply = { status: 304 };
export const created = (json: unknown): Reply => ({ status: 201, json });

export function text({ params }: RouteCall, name: string): string | undefined {
  const value = params[name] ?? undefined;
  if (typeof value === 'number') return String(value);
  return value === undefined || typeof value === 'string' ? value : badParameter(`${name} is invalid`);
}

export function flag({ params }: RouteCall, name: string): boolean {
  const value = params[name] ?? false;
  if (![true, false, 'true', 'false'].includes(value as boolean)) badParameter(`${name} is invalid`);
  return value === true || value === 'true';
}

export function oneOf(call: RouteCall, name: string, values: string[]): string | undefined {
  const value = text(call, name);
  return value === undefined || values.includes(value) ? value : badParameter(`${name} does not have a valid value`);
}

/** An array, or text with commas. */
export function list({ params }: RouteCall, name: string): string[] | undefined {
  if (params[name] === undefined) return undefined;
  const items = [(params[name] ?? []) as string[]].flat().join(',').split(',');
  return items.map((item) => item.trim()).filter(Boolean);
}

/** Those of the named parameters that the request has. */
export function given({ params }: RouteCall, names: string): Record<string, unknown> {
  const wanted = names.split(/\s+/);
  return Object.fromEntries(Object.entries(params).filter(([name]) => wanted.includes(name)));
}

export const now = (): string => new Date().toISOString();
