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

/** For the `whenEmpty` of a list of issues or merge requests: corrects a name's case, and notes each name that nothing has. */
export async function checkFilterNames(input: JsonObject, call: Call): Promise<JsonObject> {
  const note = (problem: string): void => call.note(`A filter matches nothing. ${problem}`);
  const check = <Found>(lookUp: Promise<Found>): Promise<Found | undefined> =>
    lookUp.catch((error: unknown): undefined => {
      if (!(error instanceof ActionError) || call.signal.aborted) throw error;
      // A look-up that GitLab refuses tells nothing, and the empty list stands.
      if (error.kind === 'input') note(error.message);
    });
  const asStored = async <Row extends object>(list: NamedList<Row>, name: string): Promise<string> => {
    const row = NOT_A_NAME.test(name) ? undefined : await check(findByName(call, list, name));
    const stored = row ? String(row[list.field]) : name;
    if (stored !== name) call.note(`The ${list.noun} ${quote(name)} was read as ${quote(stored)}.`);
    return stored;
  };

  for (const name of PEOPLE) if (typeof input[name] === 'string') await check(userIdOf(call, `@${input[name]}`));
  // Across projects, no one list has all the names.
  const {
    project_id,
    milestone,
    labels = [],
  } = input as { project_id?: string; milestone?: string; labels?: string[] };
  if (!project_id) return {};
  const title = milestone && (await asStored(await milestonesOf(call, project_id), milestone));
  const ofProject: NamedList<Label> = {
    noun: 'label',
    path: path`/projects/${project_id}/labels`,
    field: 'name',
    filter: 'search',
    identify: ({ name }) => quote(name),
  };
  const names = [...labels];
  for (const [index, label] of labels.slice(0, MAX_LABELS_CHECKED).entries())
    names[index] = await asStored(ofProject, label);
  return {
    ...(title !== milestone && { milestone: title }),
    ...(names.some((name, index) => name !== labels[index]) && { labels: names }),
  };
}
