// What makes rotating an access token safe.
import {
  type Action,
  type Call,
  DAY_MS,
  type GitLabApi,
  GitLabError,
  type JsonObject,
  MAY_HAVE_SUCCEEDED,
} from '../../core/action/index.js';
import type { AccessToken } from '../entities/access-token.js';
import { ifReadable } from '../params/lookups.js';

/**
 * If a revoked token asks for any rotation, GitLab takes it for stolen and revokes its successor too.
 * So a token's rotations go one at a time, and each first makes sure that the token still works.
 */
export function takeRotationTurn(call: Call): Promise<unknown> {
  return call.takeTurn({ keys: [`rotation ${call.caller.id}`], what: 'a rotation' });
}

/** Left to itself, GitLab's API gives the new token a week, or no end, whatever the old one had. */
export async function sameLifetime(
  input: JsonObject,
  call: Call,
  readOld: (gitlab: GitLabApi) => Promise<AccessToken | undefined>,
): Promise<JsonObject> {
  if (input.expires_at) return {};
  const old = (await call.gitlabHas({ version: '16.6' })) ? await ifReadable(call, readOld) : undefined;
  const lifetime = Date.parse(old?.expires_at?.slice(0, 10) ?? '') - Date.parse(old?.created_at?.slice(0, 10) ?? '');
  if (lifetime >= DAY_MS) return { expires_at: new Date(call.clock.now() + lifetime).toISOString().slice(0, 10) };
  call.note('GitLab chose when the new token expires, which may be in a week: see expires_at.');
  return { expires_at: undefined };
}

/** Says what to do where a rotation's reply was lost. */
export function withLostReplyAdvice(action: Action, advice: string): Action {
  return {
    ...action,
    async run(input, call) {
      try {
        return await action.run(input, call);
      } catch (error) {
        if (!(error instanceof GitLabError && error.message.includes(MAY_HAVE_SUCCEEDED))) throw error;
        throw new GitLabError('gitlab', `${error.message} ${advice}`, error.fault);
      }
    },
  };
}
