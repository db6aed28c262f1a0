// What every action that makes, replaces or ends a credential has in common.
import { ActionError, type Call, hasStatus, path, text } from '../../core/action/index.js';
import type { AccessToken } from '../entities/access-token.js';

/** Spread into an action whose reply has a new credential in `field`. Its view must list that field. */
export function returnsOnce(field: string): {
  reveals: string[];
  reshape(body: unknown, input: unknown, call: Call): unknown;
} {
  return {
    reveals: [field],
    reshape(body, _input, call) {
      call.note(`GitLab shows this ${field} only once. Have the user store it now.`);
      return body;
    },
  };
}

export const returnsToken = returnsOnce('token');

/** The wrong half of a pair must reach neither GitLab nor the audit log. */
export const publicKey = text('The public key')
  .secret()
  .reading((key, _context, name) => {
    if (!/PRIVATE KEY|^PuTTY-User-Key-File/m.test(key)) return key.trim();
    throw new ActionError('input', `${name} is a private key, and was not sent to GitLab. Give the public key.`);
  });

/** For an action on the token in use. An application's token may serve all its users, and is its own secret. */
export function requireOwnToken(call: Call): void {
  if (call.caller.holdsToken && !call.caller.source) return;
  throw new ActionError(
    'refused',
    "The token in use comes from this server's sign-in or its application, so it cannot be rotated or revoked from here. Nothing was changed.",
  );
}

/** The id of the token in use; an OAuth token has none. Throws if GitLab no longer accepts the token. */
export async function tokenInUse(call: Call): Promise<number | undefined> {
  if (call.caller.scopes) return undefined;
  try {
    return (await call.gitlab.get<AccessToken>(path`/personal_access_tokens/self`)).id;
  } catch (error) {
    if (hasStatus(error, 400)) return undefined;
    throw error;
  }
}

/** `instead` is the action whose confirmation says that the server will lose its access. */
export async function refuseTokenInUse(call: Call, tokenId: unknown, instead: string): Promise<void> {
  if ((await tokenInUse(call)) !== tokenId) return;
  requireOwnToken(call);
  throw new ActionError(
    'refused',
    `That is the token that this server uses, and every later call would fail. If the user wants that, use ${instead}. Nothing was changed.`,
  );
}
