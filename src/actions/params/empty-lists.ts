// GitLab answers a filter with an unknown name by an empty list, which reads as "there are none".
import { ActionError, type Call, type JsonObject, path, quote } from '../../core/action/index.js';
import type { Label } from '../entities/label.js';
import { findByName, milestonesOf, type NamedList } from './by-name.js';
import { userIdOf } from './lookups.js';

const PEOPLE = ['author_username', 'assignee_username', 'reviewer_username', 'merge_user_username'];

/** GitLab's own words in a filter, and a wildcard over scoped labels. */
const NOT_A_NAME = /^(none|any|no (label|milestone)|any milestone|#?(upcoming|started))$|::\*$/i;

/** Of a longer filter, the other labels are not looked up. */
const MAX_LABELS_CHECKED = 10;

/** For the `whenEmpty` of a list of issues or merge requests: a note for each name in the filters that nothing has. */
export async function noteUnknownNames(input: JsonObject, call: Call): Promise<void> {
  const note = (problem: string): void => call.note(`A filter matches nothing. ${problem}`);
  const check = (lookUp: Promise<unknown>): Promise<unknown> =>
    lookUp.catch((error: unknown) => {
      if (!(error instanceof ActionError) || call.signal.aborted) throw error;
      // A look-up that GitLab refuses tells nothing, and the empty list stands.
      if (error.kind === 'input') note(error.message);
    });
  const expectExactly = async <Row extends object>(list: NamedList<Row>, name: string): Promise<void> => {
    if (NOT_A_NAME.test(name)) return;
    const stored = (await findByName(call, list, name))[list.field];
    if (stored !== name)
      note(`The ${list.noun} is written ${quote(stored)}, not ${quote(name)}. Call again with that.`);
  };

  for (const name of PEOPLE) if (typeof input[name] === 'string') await check(userIdOf(call, `@${input[name]}`));
  // Across projects, no one list has all the names.
  const {
    project_id,
    milestone,
    labels = [],
  } = input as { project_id?: string; milestone?: string; labels?: string[] };
  if (!project_id) return;
  if (milestone) await check(expectExactly(await milestonesOf(call, project_id), milestone));
  const ofProject: NamedList<Label> = {
    noun: 'label',
    path: path`/projects/${project_id}/labels`,
    field: 'name',
    filter: 'search',
    identify: ({ name }) => quote(name),
  };
  for (const label of labels.slice(0, MAX_LABELS_CHECKED)) await check(expectExactly(ofProject, label));
}
