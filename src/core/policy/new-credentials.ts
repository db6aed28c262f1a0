import type { Invocation } from '../call/hook.js';
import { ActionError } from '../common/errors.js';

/** A caller who is kept from the GitLab token could walk round this server with a new one. Its own yes is no guard. */
export function refuseNewCredential({ action, input, call }: Invocation): void {
  if (call.caller.holdsToken || call.settings.issueCredentials) return;
  if (!action.grantsAccess && !Object.keys(input).some((name) => action.params[name]?.spec.grantsAccess)) return;
  throw new ActionError(
    'refused',
    `${action.id} would give access to GitLab outside this server. Do it in GitLab, or ask the operator for --issue-credentials. Nothing was changed.`,
  );
}
