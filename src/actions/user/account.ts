import type { Params } from '../../core/action/index.js';
import { userParam } from '../params/lookups.js';

/** The holder of keys and email addresses. */
export interface Account {
  /** Ends each id and tool name. */
  readonly suffix: string;
  readonly whose: string;
  readonly route: `/${string}`;
  readonly params: Params;
  /** To change it, or to read what is not public. */
  readonly needs?: { readonly role: 'administrator' };
}

export const OWN: Account = { suffix: '', whose: 'your own', route: '/user', params: {} };
export const OTHER: Account = {
  suffix: '_for_user',
  whose: "another user's",
  route: '/users/:user_id',
  params: { user_id: userParam.required() },
  needs: { role: 'administrator' },
};

/** A list's id has no verb, and its tool has. */
export function namesIn({ suffix }: Account, name: string): { id: string; tool: string; knownAs: string } {
  const verbal = `${name.endsWith('s') ? 'list_' : ''}${name}${suffix}`;
  return { id: `user.${name}${suffix}`, tool: `gitlab_${verbal}`, knownAs: verbal };
}
