import { ActionError } from '../../common/errors.js';
import { isObject } from '../../common/json.js';
import { didYouMean, quote } from '../../common/text.js';
import { nameFieldOf, pathsTo, valuesAt } from '../../result/field-paths.js';

/** A `value` of null stands for the rows that have none. */
interface Count {
  readonly value: unknown;
  readonly count: number;
}

/** Counts rows by each of some fields. A row with several labels counts once for each. */
export class Tally {
  rows = 0;
  private readonly byField: Map<string, Map<unknown, number>>;
  /** The fields that some row has, if only as null. */
  private readonly found = new Set<string>();
  private known: string[] = [];

  constructor(fields: readonly string[]) {
    this.byField = new Map(fields.map((field) => [field, new Map<unknown, number>()]));
  }

  add(rows: readonly unknown[]): void {
    this.rows += rows.length;
    if (isObject(rows[0])) this.known = Object.keys(rows[0]);
    for (const [field, counts] of this.byField) {
      const paths = pathsTo(rows, field);
      if (paths.length > 1)
        throw new ActionError('input', `count_by ${quote(field)} could mean ${paths.join(' or ')}. Name one.`);
      if (paths.length > 0) this.found.add(field);
      for (const row of rows) {
        const values = new Set(valuesAt(row, paths[0] ?? field).map((value) => nameOf(value, field)));
        for (const value of values.size > 0 ? values : [null]) counts.set(value, (counts.get(value) ?? 0) + 1);
      }
    }
  }

  /** For each field, the most frequent value first. */
  counts(): Record<string, Count[]> {
    const missing = [...this.byField.keys()].find((field) => !this.found.has(field));
    if (missing !== undefined && this.rows > 0) {
      const hint = didYouMean(missing, this.known) || ` They have: ${this.known.join(', ')}.`;
      throw new ActionError('input', `The rows have no field ${quote(missing)} to count by.${hint}`);
    }
    const sorted = (counts: Map<unknown, number>): Count[] =>
      [...counts].map(([value, count]) => ({ value, count })).sort((a, b) => b.count - a.count);
    return Object.fromEntries([...this.byField].map(([field, counts]) => [field, sorted(counts)]));
  }
}

/** A user counts by username, a milestone by title. */
function nameOf(value: unknown, field: string): unknown {
  if (!isObject(value)) return value;
  const name = nameFieldOf(value) ?? ('id' in value ? 'id' : undefined);
  if (name !== undefined) return value[name];
  const inner = Object.keys(value).map((key) => `${field}.${key}`);
  throw new ActionError('input', `count_by ${quote(field)} is an object. Name one of: ${inner.join(', ')}.`);
}
