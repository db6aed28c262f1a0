// Marks the browser whose user has allowed a request. Unlike the library's cookies, a sibling domain cannot plant it.
import type { KoaContextWithOIDC } from 'oidc-provider';
import { TTL_MS } from './lifetimes.js';
import { matchesSecret } from './secrets.js';

export interface ApprovalCookie {
  /** The `state` that went to GitLab. */
  readonly state: string;
  readonly cookie: string;
}

export function setApprovalCookie(context: KoaContextWithOIDC, { state, cookie }: ApprovalCookie): void {
  write(context, state, cookie, TTL_MS.approval);
}

export function hasApprovalCookie(context: KoaContextWithOIDC, { state, cookie }: ApprovalCookie): boolean {
  return matchesSecret(context.cookies.get(nameOf(state), { signed: false }), cookie);
}

export function clearApprovalCookie(context: KoaContextWithOIDC, { state }: ApprovalCookie): void {
  write(context, state, '', 0);
}

/** Each has a name of its own, so that two sign-ins can be under way in one browser. */
function nameOf(state: string): string {
  return `__Host-gitlab-mcp-${state.slice(0, 8)}`;
}

/** By hand: Koa sets no secure cookie for a server on http://localhost, where browsers take one. */
function write(context: KoaContextWithOIDC, state: string, value: string, ttlMs: number): void {
  const attributes = `Path=/; Max-Age=${ttlMs / 1000}; Secure; HttpOnly; SameSite=Lax`;
  context.append('Set-Cookie', `${nameOf(state)}=${value}; ${attributes}`);
}
