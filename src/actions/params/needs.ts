// What an action or a parameter needs of GitLab, or of its caller.
import { ActionError, type Call } from '../../core/action/index.js';

export const PREMIUM = { tier: 'Premium' } as const;
export const ULTIMATE = { tier: 'Ultimate' } as const;
export const ADMINISTRATOR = { role: 'administrator' } as const;

/** For what was in Premium before it came to the Free tier. */
export async function requireFreeSince(call: Call, version: `${number}.${number}`, subject: string): Promise<void> {
  if ((await call.gitlabHas({ version })) || (await call.gitlabHas({ tier: 'Premium' }))) return;
  throw new ActionError(
    'refused',
    `${subject} needs GitLab Premium, or GitLab ${version} or later. Nothing was changed.`,
  );
}
