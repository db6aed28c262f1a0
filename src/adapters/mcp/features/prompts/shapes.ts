// What a model should not have to sift or work out by itself.
import { Tally } from '../../../../core/action/lists/tally.js';
import type { JsonObject } from '../../../../core/common/json.js';
import { DAY_MS } from '../../../../core/common/time.js';
import { fields, pickFields } from '../../../../core/result/view.js';

export function rowsOf(data: JsonObject, list: string): JsonObject[] {
  return (data[list] ?? []) as JsonObject[];
}

/** Keeps these fields of an object. */
export function only(names: string): (data: JsonObject) => JsonObject {
  return (data) => pickFields(data, fields(names));
}

/** Keeps these fields of a list's rows, and its total. */
export function columns(list: string, names: string): (data: JsonObject) => JsonObject {
  return (data) => ({ [list]: pickFields(rowsOf(data, list), fields(names)), pagination: data.pagination });
}

/** Each changed file with its counts of lines, in place of its diff. Where GitLab withheld a diff, it has none. */
export function fileStats(diffs: JsonObject[]): JsonObject[] {
  return diffs.map(({ new_path, old_path, new_file, deleted_file, renamed_file, diff }) => {
    const hunks = typeof diff === 'string' && diff.startsWith('@@') ? diff : undefined;
    const count = (sign: string): number | undefined => hunks?.split('\n').filter((line) => line[0] === sign).length;
    const change = new_file
      ? 'added'
      : deleted_file
        ? 'deleted'
        : renamed_file
          ? `renamed from ${String(old_path)}`
          : 'modified';
    return { path: new_path ?? old_path, change, added: count('+'), removed: count('-') };
  });
}

export function byAuthor(rows: JsonObject[]): JsonObject {
  const tally = new Tally(['author']);
  tally.add(rows);
  return tally.counts();
}

export function timeToMerge(rows: JsonObject[]): JsonObject {
  const merge_requests = rows
    .map(({ iid, title, created_at, merged_at }) => ({ iid, title, days: daysBetween(created_at, merged_at) }))
    .sort((a, b) => b.days - a.days);
  return {
    ...averagesOf(merge_requests.map(({ days }) => days)),
    ...byAuthor(rows),
    slowest: merge_requests.slice(0, 10),
  };
}

/** The releases of the period, newest first, each with the days since the one before it. */
export function releaseGaps(data: JsonObject, since = ''): JsonObject {
  const past = rowsOf(data, 'releases').filter(({ upcoming_release }) => !upcoming_release);
  const releases = past
    .map(({ tag_name, released_at }, index) => {
      const before = past[index + 1];
      return { tag_name, released_at, days: before && daysBetween(before.released_at, released_at) };
    })
    .filter(({ released_at }) => Date.parse(String(released_at)) >= Date.parse(since));
  return { latest: past[0]?.released_at, ...averagesOf(releases.flatMap(({ days }) => days ?? [])), releases };
}

/** From counts by `created_at`. */
export function eventsByDay({ counted, counts }: JsonObject): JsonObject {
  const { created_at = [], ...others } = counts as Record<string, { value: string; count: number }[]>;
  const days = new Map<string, number>();
  for (const { value, count } of created_at) {
    const day = new Date(value).toISOString().slice(0, 10);
    days.set(day, (days.get(day) ?? 0) + count);
  }
  return { counted, ...others, days: [...days].sort().map(([day, count]) => ({ day, count })) };
}

function daysBetween(from: unknown, to: unknown): number {
  return rounded((Date.parse(String(to)) - Date.parse(String(from))) / DAY_MS);
}

function averagesOf(days: number[]): JsonObject {
  if (days.length === 0) return { measured: 0 };
  const sorted = days.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return {
    measured: days.length,
    mean_days: rounded(days.reduce((sum, each) => sum + each) / days.length),
    median_days: rounded((sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2),
  };
}

function rounded(days: number): number {
  return Math.round(days * 100) / 100;
}
