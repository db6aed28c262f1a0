// Parameters that the actions on projects and on groups have in common.
import { choice, flag, type Param, text } from '../../core/action/index.js';
import { accessLevel } from './access-level.js';
import { VISIBILITIES } from './exposure.js';
import { sorting } from './sorting.js';

export const visibility = choice(VISIBILITIES);

const projectOrder = sorting(
  'id',
  'name',
  'path',
  'created_at',
  'updated_at',
  'last_activity_at',
  'similarity',
  'star_count',
);

export const projectFilters = {
  search: text('Part of the name, path or description'),
  archived: flag(),
  visibility,
  owned: flag(),
  starred: flag(),
  topic: text(),
  min_access_level: accessLevel,
  with_issues_enabled: flag(),
  with_merge_requests_enabled: flag(),
  simple: flag('Faster; leaves out visibility and archived'),
  ...projectOrder,
  order_by: projectOrder.order_by.needing({ version: '17.4' }, ['star_count']),
};

/** Both of its values filter. */
export function activeSince(version: `${number}.${number}`): Param<boolean, false> {
  return flag('Neither archived nor marked for deletion').needing({ version }, [true, false]);
}

export const groupFilters = {
  search: text('Part of the name or path'),
  all_available: flag('Also those that you can see but are not a member of'),
  owned: flag(),
  min_access_level: accessLevel,
  statistics: flag('Storage sizes; for administrators'),
  ...sorting('name', 'path', 'id', 'similarity'),
};
