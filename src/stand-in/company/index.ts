/** The company that `--demo` shows, built on the seed. It keeps the seed's ids, and counts its dates from now. */
import { targeting } from '../activity.js';
import { daysAgo } from '../days.js';
import { branchTip, idOf } from '../git.js';
import type { Json } from '../json.js';
import { byId, projectPath, rowsOf } from '../lookup.js';
import type { CommitRecord, IssuableRecord } from '../records.js';
import { ID } from '../seeded-shop.js';
import type { ProjectRecord, State } from '../state.js';
import { addBacklog } from './backlog.js';
import { addOperations } from './operations.js';
import { hire, STAFF } from './people.js';
import { addPlanning } from './planning.js';
import { addReleasePipeline } from './release-pipeline.js';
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

/** Reactions, and who set each label, milestone and state. */
function addTraces(state: State, shop: ProjectRecord): void {
  let id = 10_000;
  const add = (owner: object, name: string, row: Json): number => rowsOf(state, owner, name).push({ id: ++id, ...row });
  const user = { id: STAFF.maintainer.id, username: STAFF.maintainer.username };
  for (const row of [...shop.issues, ...shop.mergeRequests]) {
    const added = { user, action: 'add', created_at: row.created_at };
    const milestone = rowsOf(state, shop, 'milestones').find((each) => each.id === row.milestone_id);
    for (const name of row.labels) add(row, 'resource_label_events', { ...added, label: { name } });
    if (milestone) add(row, 'resource_milestone_events', { ...added, milestone });
    if (row.state !== 'opened')
      add(row, 'resource_state_events', { user, state: row.state, created_at: row.updated_at });
    if (row.labels.includes('feature')) add(row, 'award_emoji', { user, name: 'thumbsup', created_at: row.created_at });
  }
}

export function withCompany(state: State): State {
  const shop = byId(state.projects, ID);
  hire(state);
  fillApp(byId(state.projects, 1));
  fillCli(byId(state.projects, 2));
  addReleasePipeline(byId(state.projects, 2));
  addPlanning(state, shop);
  addBacklog(shop);
  addWork(shop);
  addPipelines(shop);
  addOperations(state, shop);
  addActivity(state, shop);
  addTraces(state, shop);
  // Past every id above, so that what is newer has a higher one.
  return { ...state, lastId: 20_000 };
}
