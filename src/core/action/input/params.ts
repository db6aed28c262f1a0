// The kinds of parameter. All are optional until `.required()`.
import type { PlaceKind } from '../../gitlab/footprint.js';
import { decodedOnce } from '../../gitlab/path.js';
import { webAddressIn } from '../../gitlab/web-url.js';
import { ActionError } from '../../common/errors.js';
import { quote } from '../../common/text.js';
import type { JsonObject } from '../../common/json.js';
import { numberAsText } from './coerce.js';
import { type InputOf, Param, type Params } from './param.js';

export interface Range {
  readonly minimum?: number;
  readonly maximum?: number;
}

export function text(description?: string): Param<string, false> {
  return new Param({ type: 'string', description });
}

/** A note or description, in which GitLab would run quick actions such as `/close`. The runner keeps them as text. */
export function markdown(description?: string): Param<string, false> {
  return new Param({ type: 'string', description, runsQuickActions: true });
}

/** A day. `""` clears it. GitLab would read some other spellings day first, and erase the stored date for the rest. */
export function date(description = 'YYYY-MM-DD'): Param<string, false> {
  return text(description)
    .keepingEmpty()
    .reading((value, _context, name) => {
      const day = value.trim();
      // Date rolls 30 February over into March, so a real day is one that comes back as it went in.
      if (value === '' || (/^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day))) return day;
      throw new ActionError('input', `${name} must be a real date, written YYYY-MM-DD (got ${quote(value)}).`);
    });
}

export function integer(description?: string, range: Range = {}): Param<number, false> {
  return new Param({ type: 'integer', description, ...range });
}

export function decimal(description?: string, range: Range = {}): Param<number, false> {
  return new Param({ type: 'number', description, ...range });
}

/** A limit or an interval. A value out of range gets a note, not an error: above, the maximum is used; below, the default. */
export function bounded(description: string, minimum: number, maximum: number): Param<number, false> {
  return integer(description, { minimum, maximum }).reading((value, context, name) => {
    if (value >= minimum && value <= maximum) return value;
    context.note(`${name} is ${minimum}-${maximum}; ${value > maximum ? maximum : 'the default'} was used.`);
    return value > maximum ? maximum : undefined;
  });
}

export function flag(description?: string): Param<boolean, false> {
  return new Param({ type: 'boolean', description });
}

export function choice<const Choice extends string>(
  choices: readonly Choice[],
  description?: string,
): Param<Choice, false> {
  return new Param({ type: 'string', description, enum: choices });
}

export function list<Item>(items: Param<Item>, description?: string): Param<Item[], false> {
  return new Param({ type: 'array', description, items });
}

/** A list that GitLab takes as one comma-separated string, such as labels. */
export function commaList(description?: string): Param<string[], false> {
  return list(text(), description).encoded((items) => items.join(','));
}

export function object<P extends Params>(members: P, description?: string): Param<InputOf<P>, false> {
  return new Param({ type: 'object', description, members });
}

export function freeForm(description?: string): Param<JsonObject, false> {
  return new Param({ type: 'object', description });
}

/** Values by name that GitLab stores as text, such as variables. */
export function textByName(description?: string): Param<JsonObject, false> {
  return freeForm(description).reading((values, _context, name) => {
    const numeric = Object.keys(values).find((key) => typeof values[key] === 'number');
    if (numeric !== undefined) throw numberAsText(`${name}.${numeric}`);
    return values;
  });
}

/** A project, group or namespace, by number, full path or URL. */
export function idOrPath(kind: PlaceKind, description: string): Param<string, false> {
  return text(description)
    .naming(kind)
    .reading(
      (value, { settings }) =>
        webAddressIn(value, settings.gitlabUrl)?.path ??
        (decodedOnce(value.trim()).replace(/^\/|(\.git)?\/?$/g, '') || undefined),
    );
}

// A pasted URL fills these by name: see links.ts.
export const inProject = { project_id: idOrPath('project', 'Project id, path or URL').required() };
export const inGroup = { group_id: idOrPath('group', 'Group id, path or URL').required() };
export const inIssue = { ...inProject, issue_iid: integer('Issue number (#)', { minimum: 1 }).required() };
export const inMergeRequest = {
  ...inProject,
  merge_request_iid: integer('Merge request number (!)', { minimum: 1 }).required(),
};
export const inPipeline = { ...inProject, pipeline_id: integer(undefined, { minimum: 1 }).required() };
export const inJob = { ...inProject, job_id: integer(undefined, { minimum: 1 }).required() };
