import type { Reply } from './reply.js';
import { badParameter, type RouteCall, text } from './route.js';

function positive(call: RouteCall, name: string, fallback: number): number {
  const value = Number(text(call, name) ?? fallback);
  if (!Number.isInteger(value)) badParameter(`${name} is invalid`);
  return value > 0 ? value : fallback;
}

const perPage = (call: RouteCall): number => Math.min(positive(call, 'per_page', 20), 100);

function link({ url, request }: RouteCall, rel: string, changes: Record<string, string | number>): string {
  const target = new URL(request.url, url);
  for (const [name, value] of Object.entries(changes)) target.searchParams.set(name, String(value));
  return `<${target.href}>; rel="${rel}"`;
}

/** One page of `rows` by offset, with GitLab's headers. */
export function page<T>(call: RouteCall, rows: T[], show: (row: T) => unknown = (row) => row): Reply {
  const [current, size] = [positive(call, 'page', 1), perPage(call)];
  const last = Math.max(1, Math.ceil(rows.length / size));
  const pages = { prev: current > 1 ? current - 1 : '', next: current < last ? current + 1 : '', first: 1, last };
  const links = Object.entries(pages).filter(([, number]) => number);
  return {
    json: rows.slice((current - 1) * size, current * size).map(show),
    headers: {
      link: links.map(([rel, number]) => link(call, rel, { page: number, per_page: size })).join(', '),
      'x-page': String(current),
      'x-per-page': String(size),
      'x-next-page': String(pages.next),
      'x-prev-page': String(pages.prev),
      'x-total': String(rows.length),
      'x-total-pages': String(last),
    },
  };
}

/** Branches and tags also page by keyset: the cursor is the last name of the page before, and there are no totals. */
export function pageOfRefs<T extends { name: string }>(call: RouteCall, rows: T[], show: (row: T) => unknown): Reply {
  if (call.params.pagination !== 'keyset') return page(call, rows, show);
  const start = rows.findIndex(({ name }) => name === call.params.page_token) + 1;
  if (call.params.page_token && start === 0) badParameter('page_token is invalid');
  const shown = rows.slice(start, start + perPage(call));
  const cursor = start + shown.length < rows.length && shown.at(-1)?.name;
  return { json: shown.map(show), headers: cursor ? { link: link(call, 'next', { page_token: cursor }) } : {} };
}
