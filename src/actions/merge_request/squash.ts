// GitLab's merge route takes `squash` only where it is true, and the project's rule overrides both values.
import {
  ActionError,
  type Call,
  fillPath,
  type inMergeRequest,
  type InputOf,
  path,
  storedAt,
} from '../../core/action/index.js';
import type { MergeRequest } from '../entities/merge-request.js';
import type { Project } from '../entities/project.js';
import { mergeRequest } from '../families/parents.js';

type MergeRequestIds = InputOf<typeof inMergeRequest>;

/** Sees to it that the merge will squash, or will not, or else refuses. */
export async function arrangeSquash(call: Call, ids: MergeRequestIds, squash: boolean): Promise<void> {
  if (!squash) {
    const stored = await storedAt<MergeRequest>(call, fillPath(mergeRequest.path, ids));
    if (!stored || !willSquash(stored) || (stored.state ?? 'opened') !== 'opened') return;
    if (stored.squash === false) throw overruled(squash);
  }
  const project = await storedAt<Project>(call, path`/projects/${ids.project_id}`);
  if (project?.squash_option === (squash ? 'never' : 'always')) throw overruled(squash);
  if (squash || !willSquash(await setSquash(call, ids, false))) return;
  // The target branch has a rule of its own, and under it GitLab merges nothing that is not set to squash.
  await setSquash(call, ids, true);
  throw overruled(squash);
}

function willSquash({ squash, squash_on_merge }: Partial<MergeRequest>): boolean {
  return (squash_on_merge ?? squash) === true;
}

/** Not in `usesWith`, which would refuse every `squash`. The runner checks the step when it is needed. */
function setSquash(call: Call, ids: MergeRequestIds, squash: boolean): Promise<Partial<MergeRequest>> {
  return call.invoke('merge_request.update', { ...ids, squash, fields: ['*'] });
}

function overruled(squash: boolean): ActionError {
  const rule = squash ? 'does not allow squashing' : 'requires squashing';
  return new ActionError('refused', `Not merged: the project ${rule}. To merge by its rule, leave squash out.`);
}
