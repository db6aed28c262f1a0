/** The small things that issues and merge requests both have: time, emoji, subscriptions, participants and events. */
import { addTodo, pendingOn } from '../activity.js';
import { collection, discard } from '../collection.js';
import { ISSUABLES, SECONDS, showIssuable, timeStats } from '../issuables.js';
import { byId, projectOf, rowsOf, showUser } from '../lookup.js';
import { page } from '../paging.js';
import type { IssuableRecord } from '../records.js';
import { created, NOT_MODIFIED, ok, refuse, route, type RouteCall, type ServedRoute, text } from '../route.js';
import { notesOf } from '../threads.js';
import { showTodo } from './todos.js';

type IssuableFinder = (call: RouteCall) => IssuableRecord;

function secondsIn(call: RouteCall): number {
  const duration = text(call, 'duration') ?? '';
  const parts = [...duration.matchAll(/([\d.]+) *(mo|[wdhms])?/g)];
  if (parts.length === 0) refuse(400, '400 Bad request - Duration must have a valid format');
  const sizes = parts.map(([, count, unit = 'h']) => Number(count) * SECONDS[unit as keyof typeof SECONDS]);
  return (duration.startsWith('-') ? -1 : 1) * sizes.reduce((sum, size) => sum + size);
}

function timeTracking(at: string, find: IssuableFinder): ServedRoute[] {
  const set = (call: RouteCall, field: string, seconds: number): unknown =>
    timeStats(Object.assign(find(call), { [field]: seconds }));
  return [
    route(`GET ${at}/time_stats`, '', (call) => ok(timeStats(find(call)))),
    route(`POST ${at}/time_estimate`, 'duration*', (call) => ok(set(call, 'time_estimate', secondsIn(call)))),
    route(`POST ${at}/reset_time_estimate`, '', (call) => ok(set(call, 'time_estimate', 0))),
    route(`POST ${at}/reset_spent_time`, '', (call) => ok(set(call, 'total_time_spent', 0))),
    route(`POST ${at}/add_spent_time`, 'duration* summary', (call) => {
      const total = Number(find(call).total_time_spent ?? 0) + secondsIn(call);
      if (total < 0) refuse(400, { time_spent: ['Time to subtract exceeds the total time spent'] });
      return created(set(call, 'total_time_spent', total));
    }),
  ];
}

const emoji = (at: string, owner: (call: RouteCall) => object): ServedRoute[] =>
  collection({
    at: `${at}/award_emoji`,
    owner,
    noun: 'Award Emoji',
    unique: ['award', 404, '404 Award Emoji Name has already been taken Not Found'],
    create: 'name*',
    remove: '',
    changes: (call) => ({ ...call.params, user: showUser(call), award: `${call.user.id} ${text(call, 'name')}` }),
    show: (_call, row) => ({ ...row, award: undefined }),
  });

export const issuableExtras = ISSUABLES.flatMap(([at, find]) => [
  ...timeTracking(at, find),
  ...emoji(at, find),
  ...emoji(`${at}/notes/:note`, (call) => byId(notesOf(projectOf(call), find(call)), call.at.note)),
  ...['label', 'milestone', 'state'].flatMap((kind) =>
    collection({ at: `${at}/resource_${kind}_events`, owner: find }),
  ),

  route(`GET ${at}/participants`, 'page per_page', (call) => {
    const row = find(call);
    const writers = notesOf(projectOf(call), row).flatMap(({ author }) => author ?? []);
    const people = [row.author, ...(row.assignees ?? []), ...(row.reviewers ?? []), ...writers];
    return page(call, [...new Map(people.map((user) => [user.id, showUser(call, user)])).values()]);
  }),

  route(`POST ${at}/todo`, '', (call) =>
    pendingOn(call, find(call)).some(({ action_name }) => action_name === 'marked')
      ? NOT_MODIFIED
      : created(showTodo(call, addTodo(call, call.user.id, 'marked', find(call)))),
  ),

  ...[true, false].map((subscribed) =>
    route(`POST ${at}/${subscribed ? '' : 'un'}subscribe`, '', (call) => {
      const subscribers = rowsOf<number>(call.state, find(call), 'subscribers');
      if (subscribers.includes(call.user.id) === subscribed) return NOT_MODIFIED;
      if (subscribed) subscribers.push(call.user.id);
      else discard(subscribers, call.user.id);
      return created({ ...showIssuable(call, find(call)), subscribed });
    }),
  ),
]);
