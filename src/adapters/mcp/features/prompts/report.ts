// A built-in prompt is a short task, and the results of the read actions that it needs.
import type { JsonObject } from '../../../../core/common/json.js';

/** The prompt's arguments with their defaults, and its period: `days`, `stale_days`, or else one day. */
export interface Given {
  readonly [argument: string]: string | undefined;
  /** The start, in UTC, of the day on which the period begins. */
  readonly since?: string;
  /** The day before that, since GitLab's filter on events leaves out the day that it names. */
  readonly eve?: string;
}

export interface Section {
  readonly title: string;
  readonly action: string;
  /** `lead` is the result of the first section. Without parameters, the section is left out. */
  readonly params: (given: Given, lead: JsonObject) => JsonObject | undefined;
  /** Runs the action once with each of these on top of `params`, and gives one row for each. */
  readonly each?: (lead: JsonObject) => JsonObject[];
  /** The key of a list's rows, of which `shape` is to see more than fit in one result. */
  readonly gathers?: string;
  /** Keeps or works out what the task needs. Without it, the result reads as the tool's does. */
  readonly shape?: (data: JsonObject, lead: JsonObject, given: Given) => JsonObject;
  /** The prompt is hidden while its action is off, and fails if it does. The first section always is so. */
  readonly isEssential?: boolean;
  /** Its action may ask for input that the prompt does not take, so that is no reason to fail. */
  readonly mayNeedMore?: boolean;
}

export interface Report {
  readonly name: string;
  readonly description: string;
  /** Names with spaces between them: `name*` is required, and `name=value` has a default. */
  readonly takes: string;
  readonly task: string;
  /** The first is read first, and the others side by side. */
  readonly sections: readonly [Section, ...Section[]];
}

export function section(title: string, action: string, params: Section['params'], shape?: Section['shape']): Section {
  return { title, action, params, shape };
}

export function essential(part: Section): Section {
  return { ...part, isEssential: true };
}

/** One page, as large as GitLab's go. */
export const PAGE = { per_page: 100 };

/** Counts in place of rows, over at most ten pages. The result says so if there are more. */
export function countedBy(...fields: string[]): JsonObject {
  return { count_by: fields, max_rows: 1000 };
}
