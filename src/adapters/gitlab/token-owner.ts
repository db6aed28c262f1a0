import { hasStatus } from '../../core/common/errors.js';
import { objectIn } from '../../core/gitlab/api.js';
import { path } from '../../core/gitlab/path.js';
import type { GitLab } from '../../core/ports/gitlab.js';

const LOOK_UP_LIMIT_MS = 5000;

/** The id of an OAuth token's user, or `undefined` if it is no live token. */
export async function tokenOwner(gitlab: GitLab, token: string): Promise<number | undefined> {
  try {
    const request = { method: 'GET', path: path`/oauth/token/info`, outsideApi: true } as const;
    const reply = await gitlab.request(request, { token, signal: AbortSignal.timeout(LOOK_UP_LIMIT_MS) });
    const { resource_owner_id: owner } = objectIn(reply);
    return typeof owner === 'number' ? owner : undefined;
  } catch (error) {
    if (hasStatus(error, 401)) return undefined;
    throw error;
  }
}
