import type { LoggedRequest } from '../../src/stand-in/index.js';
import { compareRequests, matchesLine, requestExpectations } from '../replay/requests.js';
import type { ExpectedRequest, UpstreamScript } from '../session/schema.js';
import { gapBetween, projection } from './differences.js';

type Entry = NonNullable<UpstreamScript['requests']>[number];

const isGroup = (entry: Entry): entry is { any_order: ExpectedRequest[] } =>
  typeof entry === 'object' && 'any_order' in entry;
const membersOf = (entry: Entry): ExpectedRequest[] => (isGroup(entry) ? entry.any_order : [entry]);

/** Names the same details of a request as the entry for its route did. */
function entryFor(actual: LoggedRequest, old: ExpectedRequest[]): ExpectedRequest {
  const detailed = old.map((entry) => (typeof entry === 'string' ? { request: entry } : entry));
  const fitting = detailed.find((entry) => requestExpectations(entry)[0]?.fits(actual));
  const { request = `${actual.method} ${actual.path}`, ...details } =
    fitting ?? detailed.find((entry) => matchesLine(entry.request, actual)) ?? {};
  const kept = { ...(projection(actual, details) as object), aborted: actual.aborted || undefined };
  return Object.values(kept).some((value) => value !== undefined) ? { request, ...kept } : request;
}

/** Brings a list of requests in line with those that came. The entries that still fit stay. */
export function updatedRequests(entries: Entry[], seen: LoggedRequest[]): Entry[] {
  const { start, end, actual } = gapBetween(entries.length, seen, (index, items) => {
    const entry = entries[index] as Entry;
    const { length } = membersOf(entry).flatMap(requestExpectations);
    return compareRequests([entry], items.slice(0, length)).every(({ same }) => same) ? length : undefined;
  });
  const old = entries.slice(start, end);
  const fresh = actual.map((request) => entryFor(request, old.flatMap(membersOf)));
  // Requests that follow a group may be a part of it.
  const before = entries[start - 1];
  if (before && isGroup(before) && fresh.length > 0) {
    return entries.toSpliced(start - 1, old.length + 1, { any_order: [...before.any_order, ...fresh] });
  }
  return entries.toSpliced(
    start,
    old.length,
    ...(old.some(isGroup) && fresh.length > 0 ? [{ any_order: fresh }] : fresh),
  );
}
