// Approval rules and status checks apply to some protected branches, which GitLab takes only by id.
import {
  ActionError,
  type Call,
  type InputOf,
  integer,
  list,
  listed,
  path,
  quote,
  text,
} from '../../core/action/index.js';

export const branchScope = {
  protected_branches: list(text(), 'Applies only to these, by name; [] for all branches').notSent(),
  protected_branch_ids: list(integer(), 'The same, by id').repliedAs(null),
};

/** Undefined where the input leaves the branches as they are. */
export async function protectedBranchIds(
  call: Call,
  { project_id, protected_branches, protected_branch_ids }: InputOf<typeof branchScope> & { project_id: string },
): Promise<number[] | undefined> {
  if (!protected_branches?.length) return protected_branch_ids ?? (protected_branches && []);
  const ids = new Map<string, number>();
  const branches = call.gitlab.all<{ id: number; name: string }>(path`/projects/${project_id}/protected_branches`);
  for await (const { id, name } of branches) ids.set(name, id);
  const named = protected_branches.map((name) => {
    const id = ids.get(name);
    if (id !== undefined) return id;
    const known = listed([...ids.keys()].map(quote), 10) || 'none';
    throw new ActionError('input', `No branch is protected under the name ${quote(name)}. The project has ${known}.`);
  });
  return [...new Set([...(protected_branch_ids ?? []), ...named])];
}

/** The danger of going from the branches `before` to `after`. None at all stands for every branch. */
export function narrowing(
  subject: string,
  before: readonly { id: number; name?: string }[] = [],
  after?: readonly number[],
): string | false {
  if (!after?.length) return false;
  if (before.length === 0) return `lift ${subject} from every branch but those named`;
  const lifted = before.filter(({ id }) => !after.includes(id)).map(({ id, name }) => quote(name ?? id));
  return lifted.length > 0 && `lift ${subject} from ${listed(lifted, 5)}`;
}
