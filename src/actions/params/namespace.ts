// Parameters that the actions on projects and on groups have in common.
import { choice, flag, text } from '../../core/action/index.js';
import { accessLevel } from './access-level.js';
import { sorting } from './sorting.js';

export const visibility = choice(['private', 'internal', 'public']);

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
  simple: flag('Faster; leaves out visibility and archived'),
  ...projectOrder,
  order_by: projectOrder.order_by.needing({ version: '17.4' }, ['star_count']),
};

export const groupFilters = {
  search: text('Part of the name or path'),
  all_available: flag('Also those that you can see but are not a member of'),
  owned: flag(),
  min_access_level: accessLevel,
  statistics: flag('Storage sizes; for administrators'),
  ...sorting('name', 'path', 'id', 'similarity'),
};
