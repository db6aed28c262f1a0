// Marks the browser whose user has allowed a request. Unlike the library's cookies, a sibling domain cannot plant it.
import { timingSafeEqual } from 'node:crypto';
import type { KoaContextWithOIDC } from 'oidc-provider';
import { LIFE } from './lifetimes.js';

export interface ApprovalCookie {
  /** The `state` that went to GitLab. */
  readonly state: string;
  readonly cookie: string;
}

export function setApprovalCookie(context: KoaContextWithOIDC, { state, cookie }: ApprovalCookie): void {
  write(context, state, cookie, LIFE.approval);
}

export function hasApprovalCookie(context: KoaContextWithOIDC, { state, cookie }: ApprovalCookie): boolean {
  return isSame(context.cookies.get(nameOf(state), { signed: false }), cookie);
}

export function clearApprovalCookie(context: KoaContextWithOIDC, { state }: ApprovalCookie): void {
  write(context, state, '', 0);
}

export function isSame(given: string | null | undefined, secret: string): boolean {
  const [a, b] = [Buffer.from(given ?? ''), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Each has a name of its own, so that two sign-ins can be under way in one browser. */
function nameOf(state: string): string {
  return `__Host-gitlab-mcp-${state.slice(0, 8)}`;
}

/** By hand: Koa sets no secure cookie for a server on http://localhost, where browsers take one. */
function write(context: KoaContextWithOIDC, state: string, value: string, lifeMs: number): void {
  const attributes = `Path=/; Max-Age=${lifeMs / 1000}; Secure; HttpOnly; SameSite=Lax`;
  context.append('Set-Cookie', `${nameOf(state)}=${value}; ${attributes}`);
}
