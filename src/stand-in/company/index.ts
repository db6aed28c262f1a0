/** The company that `--demo` shows, built on the seed. It keeps the seed's ids, and counts its dates from now. */
import { targeting } from '../activity.js';
import { branchTip, idOf } from '../git.js';
import type { Json } from '../json.js';
import { byId, projectPath } from '../lookup.js';
import type { CommitRecord, IssuableRecord } from '../records.js';
import { daysAgo, ID } from '../seeded-shop.js';
import type { ProjectRecord, State } from '../state.js';
import { addBacklog } from './backlog.js';
import { addOperations } from './operations.js';
import { hire, STAFF } from './people.js';
import { addPlanning } from './planning.js';
import { addPipelines } from './shop-ci.js';
import { addWork } from './shop-work.js';
import { fillApp, fillCli } from './small-projects.js';

/** The events and to-dos that the work has left. */
function addActivity(state: State, shop: ProjectRecord): void {
  const event = (author_id: number, action_name: string, created_at: unknown, more: Json): Json => ({
    ...{ project_id: shop.id, author_id, action_name, created_at },
    ...more,
  });
  const tip = branchTip(shop, 'free-shipping') as CommitRecord;
  const push_data = {
    ref: 'free-shipping',
    ref_type: 'branch',
    commit_count: 1,
    commit_to: idOf(tip),
    commit_title: tip.title,
  };
  const opened = (row: IssuableRecord): Json => event(row.author.id, 'opened', row.created_at, targeting(row));
  const merged = shop.mergeRequests.filter((mr) => mr.state === 'merged');
  state.events = [
    ...state.events.filter(({ action_name }) => action_name !== 'opened'),
    ...[...shop.issues, ...shop.mergeRequests].map(opened),
    ...merged.map((mr) => event(STAFF.maintainer.id, 'accepted', mr.merged_at, targeting(mr))),
    event(STAFF.demo.id, 'pushed new', tip.date, { push_data }),
  ].sort((a, b) => String(b.created_at).localeCompare(String(a.created_at)));

  const target = byId(shop.mergeRequests, 3004);
  state.todos.push({
    ...{ id: 3302, action_name: 'review_requested', state: 'pending', body: target.title, created_at: daysAgo(5) },
    project: { id: shop.id, path_with_namespace: projectPath(state, shop) },
    ...{ author: { id: target.author.id, username: target.author.username }, target_type: 'MergeRequest', target },
  });
}

export function withCompany(state: State): State {
  const shop = byId(state.projects, ID);
  hire(state);
  fillApp(byId(state.projects, 1));
  fillCli(byId(state.projects, 2));
  addPlanning(state, shop);
  addBacklog(shop);
  addWork(shop);
  addPipelines(shop);
  addOperations(state, shop);
  addActivity(state, shop);
  // Past every id above, so that what is newer has a higher one.
  return { ...state, lastId: 5000 };
}
