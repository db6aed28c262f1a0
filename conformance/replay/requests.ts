/** The requests that a session expects an upstream to see, laid beside those that it saw. */
import { type LoggedRequest, pathMatcher } from '../../src/stand-in/index.js';
import { quote } from '../report/describe.js';
import type { Comparison } from '../report/types.js';
import type { ExpectedRequest, UpstreamScript } from '../session/schema.js';
import { align, contains, type Expectation } from './expected.js';
import { methodAndPath } from './fixtures.js';

/** A server may ask GitLab who its caller is at any time, so these are never counted. */
export const IDENTITY_LOOKUPS = ['GET /user', 'GET /personal_access_tokens/self', 'GET /oauth/token/info'];

export function matchesLine(line: string, { method, path }: LoggedRequest): boolean {
  const [wantedMethod, pattern] = methodAndPath(line);
  return [method, '*'].includes(wantedMethod) && pathMatcher(pattern).test(path);
}

function show(line: string, { query, body, size, aborted }: Partial<LoggedRequest>): string {
  const parts = [
    Object.keys(query ?? {}).length > 0 && `query ${quote(query)}`,
    body !== undefined && quote(body),
    size !== undefined && !aborted && `${size} bytes`,
    aborted && 'aborted',
  ];
  return [line, ...parts.filter(Boolean)].join(', ');
}

export function requestExpectations(expected: ExpectedRequest): Expectation<LoggedRequest>[] {
  const { request, times = 1, ...details } = typeof expected === 'string' ? { request: expected } : expected;
  const fits = (actual: LoggedRequest): boolean =>
    matchesLine(request, actual) && contains(actual, { aborted: false, ...details });
  return Array.from({ length: times }, () => ({ text: show(request, details), fits }));
}

/** Puts the group in the order in which its requests came. Each request takes the first expectation that it fits. */
function reorder(group: Expectation<LoggedRequest>[], actual: LoggedRequest[]): Expectation<LoggedRequest>[] {
  const left = [...group];
  const taken = actual.map((request) => {
    const index = left.findIndex(({ fits }) => fits(request));
    return index < 0 ? undefined : left.splice(index, 1)[0];
  });
  return group.flatMap((_, i) => taken[i] ?? left.shift() ?? []);
}

export const withoutIgnored = (ignored: string[], seen: LoggedRequest[]): LoggedRequest[] =>
  seen.filter((request) => !ignored.some((line) => matchesLine(line, request)));

export function compareRequests(requests: UpstreamScript['requests'], actual: LoggedRequest[]): Comparison['lines'] {
  if (!requests) return [];
  const expected: Expectation<LoggedRequest>[] = [];
  for (const entry of requests) {
    if (typeof entry === 'string' || !('any_order' in entry)) expected.push(...requestExpectations(entry));
    else {
      const group = entry.any_order.flatMap(requestExpectations);
      expected.push(...reorder(group, actual.slice(expected.length, expected.length + group.length)));
    }
  }
  return align(expected, actual, (request) => show(`${request.method} ${request.path}`, request));
}
