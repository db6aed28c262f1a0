// Milestones, environments and the like by the names that people see.
import {
  ActionError,
  type ApiPath,
  type Call,
  collect,
  didYouMean,
  type JsonObject,
  listed,
  type NameContext,
  type Param,
  path,
  quote,
  text,
} from '../../core/action/index.js';
import type { Milestone } from '../entities/milestone.js';

const MAX_ROWS_COMPARED = 1000;
const MAX_NAMES_SHOWN = 10;

/** A list that GitLab can filter by an exact name. */
export interface NamedList<Row> {
  readonly noun: string;
  readonly path: ApiPath;
  readonly query?: JsonObject;
  /** The field that holds the name, and the filter for it if that has another name, or `null` if there is none. */
  readonly field: keyof Row & string;
  readonly filter?: string | null;
  /** How to give one of several rows with the same name. */
  identify(row: Row): string;
}

/** The one row with that name. Where none has it exactly, case and the space around it may differ. */
export async function findByName<Row extends object>(call: Call, list: NamedList<Row>, name: string): Promise<Row> {
  const { noun, field, filter = field } = list;
  const nameOf = (row: Row): string => String(row[field]);
  const isLike = (row: Row): boolean => nameOf(row).trim().toLowerCase() === name.trim().toLowerCase();
  const exact = (await rowsOf<Row>(call, list.path, { ...list.query, ...(filter && { [filter]: name }) })).filter(
    (row) => nameOf(row) === name,
  );
  const rows = exact.length > 0 ? exact : await rowsOf<Row>(call, list.path, list.query);
  const [found, ...others] = rows.filter(isLike);
  if (found && others.length === 0) return found;
  if (found) {
    const choices = [found, ...others].map((row) => list.identify(row));
    throw new ActionError(
      'input',
      `Several ${noun}s are called ${quote(name)}. Give ${listed(choices, MAX_NAMES_SHOWN, ', or ')}.`,
    );
  }
  const names = rows.map(nameOf);
  const known = names.length > 0 ? ` There are: ${listed(names.map(quote), MAX_NAMES_SHOWN)}.` : ' There are none.';
  throw new ActionError('input', `No ${noun} here is called ${quote(name)}.${didYouMean(name, names) || known}`);
}

function rowsOf<Row extends object>(call: Call, list: ApiPath, query: JsonObject = {}): Promise<Row[]> {
  return call.once(`rows ${list} ${JSON.stringify(query)}`, () =>
    collect(call.gitlab.all<Row>(list, query), MAX_ROWS_COMPARED),
  );
}

/** `%"Sprint 4"` is how GitLab's Markdown refers to a milestone. `%4` is its number there, and no title. */
export const milestoneTitle = text('Its title').reading((title) =>
  title.replace(/^\s*%(?:"(.+)"|(?!\d+\s*$)(\S+))\s*$/, '$1$2'),
);

/** The query for a list of milestones that has the parent groups' too. */
export async function withInheritedMilestones(call: Call): Promise<JsonObject> {
  return (await call.gitlabHas({ version: '16.7' }))
    ? { include_ancestors: true }
    : { include_parent_milestones: true };
}

/** Those that the project's issues can have. */
export async function milestonesOf(call: Call, project: string): Promise<NamedList<Milestone>> {
  return {
    noun: 'milestone',
    path: path`/projects/${project}/milestones`,
    query: await withInheritedMilestones(call),
    field: 'title',
    identify: ({ id, group_id }) =>
      `milestone_id: ${id} for ${group_id ? `that of group ${group_id}` : "the project's"}`,
  };
}

/** A merge request from a fork belongs to its target project. */
export async function milestoneIdOf(title: string, { call, input }: NameContext): Promise<number> {
  if (title === '') return 0;
  const list = await milestonesOf(call, (input.target_project_id ?? input.project_id) as string);
  return (await findByName(call, list, title)).id;
}

/** Beside `milestone_id`. */
export const milestoneParam = milestoneTitle.resolving(milestoneIdOf).standingFor('milestone_id');

/** A row of one of the lists of `project_id`, by its id or by the text in `field`. The action gets its id. */
export function idOrName(noun: string, list: string, field: string, filter?: null): Param<string | number, false> {
  return text(`Its id or ${field}`)
    .takingId()
    .resolving(async (name, { call, input }) => {
      if (/^\s*#?\d+\s*$/.test(name)) return Number(name.replace('#', ''));
      const rows: NamedList<JsonObject> = {
        noun,
        path: path`/projects/${input.project_id as string}/${list}`,
        field,
        filter,
        identify: (row) => `${quote(row[field])} (id ${row.id as number})`,
      };
      return (await findByName(call, rows, name)).id as number;
    });
}

export const environmentParam = idOrName('environment', 'environments', 'name');
