// GitLab's REST API only replaces the assignees or reviewers. These add and remove some, and keep the others.
import { ActionError, type ApiPath, type Call, type JsonObject, type Param } from '../../core/action/index.js';
import type { User } from '../entities/user.js';
import { people } from './lookups.js';

export const somePeople: Param<(string | number)[], false> = people
  .reading((names) => (names.length > 0 ? names : undefined))
  .notSent();

/** The whole new list of ids for each part that `add_…` or `remove_…` changes in the object at `own`. */
export async function changedPeople(call: Call, own: ApiPath, input: JsonObject): Promise<JsonObject> {
  const changes: JsonObject = {};
  for (const part of ['assignee', 'reviewer']) {
    const [added = [], removed = []] = [input[`add_${part}s`], input[`remove_${part}s`]] as (number[] | undefined)[];
    if (added.length + removed.length === 0) continue;
    if ((input[`${part}_ids`] ?? input[`${part}_id`]) !== undefined)
      throw new ActionError('input', `Either replace all ${part}s, or add and remove some. Give one of them.`);
    const stored = (await call.gitlab.get<Record<string, User[] | undefined>>(own))[`${part}s`];
    if (!stored) throw new ActionError('failed', `GitLab's reply has no ${part}s to keep. Give ${part}s, with all.`);
    const ids = new Set([...stored.map(({ id }) => id), ...added]);
    changes[`${part}_ids`] = [...ids].filter((id) => !removed.includes(id));
  }
  return changes;
}
