/** How platform/shop is set up and run: its rules, environments, variables and wiki. */
import { idOf, resolve } from '../git.js';
import type { Json } from '../json.js';
import { rowsOf } from '../lookup.js';
import type { CommitRecord, StoredRow } from '../records.js';
import { daysAgo } from '../days.js';
import type { ProjectRecord, State } from '../state.js';
import { STAFF } from './people.js';
import { NIGHTLY } from './shop-ci.js';

const RELEASING = `1. Check that the pipeline of main has passed.
2. Write the release notes, and tag the commit.
3. Run the deploy job, and watch the error rate for ten minutes.
`;

export function addOperations(state: State, shop: ProjectRecord): void {
  let id = 3800;
  const add = (name: string, ...rows: Json[]): StoredRow[] => {
    rowsOf(state, shop, name).push(...rows.map((row) => ({ id: ++id, ...row })));
    return rowsOf(state, shop, name);
  };
  const maintainer = { id: STAFF.maintainer.id, username: STAFF.maintainer.username };
  Object.assign(shop.settings, {
    ...{ topics: ['typescript', 'web'], merge_method: 'merge', squash_option: 'default_off', created_at: daysAgo(400) },
    ...{ only_allow_merge_if_pipeline_succeeds: true, only_allow_merge_if_all_discussions_are_resolved: true },
  });

  const [production, staging] = add(
    'environments',
    { name: 'production', tier: 'production', state: 'available', external_url: 'https://shop.example.com' },
    { name: 'staging', tier: 'staging', state: 'available', external_url: 'https://staging.shop.example.com' },
    { name: 'review/gift-cards', tier: 'development', state: 'available', external_url: null },
  );
  const deployments = [
    [production, 'v2.2.0'],
    [production, 'v2.3.0'],
    [staging, 'v2.3.0'],
    [staging, 'main'],
  ] as const;
  for (const [index, [environment, ref]] of deployments.entries()) {
    const commit = resolve(shop, ref) as CommitRecord;
    const times = { created_at: commit.date, updated_at: commit.date };
    add('deployments', {
      iid: index + 1,
      environment,
      ref,
      sha: idOf(commit),
      status: 'success',
      user: maintainer,
      ...times,
    });
  }

  const maintainers = [{ id: 3900, access_level: 40, access_level_description: 'Maintainers' }];
  add('protected_branches', {
    name: 'main',
    push_access_levels: maintainers,
    merge_access_levels: maintainers,
    allow_force_push: false,
  });
  add('protected_tags', { name: 'v*', create_access_levels: maintainers });
  add(
    'variables',
    { key: 'LOG_LEVEL', value: 'info' },
    { key: 'PAYMENT_KEY', value: 'stand-in-payment-secret', masked: true, protected: true },
  );
  add('hooks', { url: 'https://chat.example.com/hooks/shop', name: 'Team chat', pipeline_events: true });
  add('freeze_periods', { freeze_start: '0 16 * * 5', freeze_end: '0 7 * * 1', cron_timezone: 'UTC' });
  add('pipeline_schedules', {
    id: NIGHTLY,
    description: 'Test main',
    ref: 'main',
    cron: '0 */7 * * *',
    cron_timezone: 'UTC',
    active: true,
    owner: maintainer,
  });
  add(
    'wikis',
    { slug: 'home', title: 'home', content: 'Start with [Releasing](Releasing).\n' },
    { slug: 'Releasing', title: 'Releasing', content: RELEASING },
  );
}
