// What deleting a user has in common, whether an administrator or a group's Owner does it.
import { ActionError, type Call, flag, type JsonObject, queued } from '../../core/action/index.js';
import { currentUser } from '../params/lookups.js';

export const hardDelete = flag('Also delete their contributions, and groups that only they own')
  .reading((isHard, { settings }, name) => {
    if (!isHard || settings.allowedProjects.length === 0) return isHard;
    throw new ActionError(
      'refused',
      `${name} deletes what the user wrote anywhere, and this server is confined (--allowed-projects).`,
    );
  })
  .confirming(
    (isHard) => isHard && 'delete the user for good, with all that they wrote and every group that only they own',
  );

/** GitLab lets an account lock itself out. */
export async function refuseOwnAccount({ user_id }: { user_id: string }, call: Call): Promise<JsonObject> {
  if ((await currentUser(call)).id !== Number(user_id)) return {};
  throw new ActionError(
    'refused',
    'That is the account that this server acts as, and it would be locked out. Use another account. Nothing was changed.',
  );
}

export const userDeletion = {
  kind: 'destructive',
  // Their personal projects go with them.
  reach: 'instance',
  usesWith: { hard_delete: 'group.delete' },
  prepare: refuseOwnAccount,
  reshape: queued('GitLab deletes the user in the background, which may take days.'),
  explain: { 409: () => 'Give their groups another Owner first. hard_delete would delete those groups.' },
} as const;
