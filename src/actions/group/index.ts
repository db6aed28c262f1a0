import { date, flag, text } from '../../core/action/index.js';
import { GROUP } from '../families/containers.js';
import { labelActions } from '../families/labels.js';
import { memberActions } from '../families/members.js';
import { milestoneActions } from '../families/milestones.js';
import { contentActions } from './contents.js';
import { groupActions } from './groups.js';

export default [
  ...groupActions,
  ...contentActions,
  ...labelActions(GROUP, {
    id: 'group.group_label',
    tool: 'gitlab_group_label',
    filters: {
      include_descendant_groups: flag(),
      only_group_labels: flag("Default true; false adds its projects' labels"),
    },
  }),
  ...milestoneActions(GROUP, {
    id: 'group.group_milestone',
    tool: 'gitlab_group_milestone',
    filters: {
      search_title: text('Part of the title'),
      containing_date: date(),
      include_descendants: flag('Also those of its subgroups and projects').needing({ version: '16.7' }),
    },
  }),
  ...memberActions(GROUP, {
    list: { id: 'group.members', tool: 'gitlab_group_members_list' },
    get: { id: 'group.group_member_get', tool: 'gitlab_group_member_get' },
    inherited: { id: 'group.group_member_get_inherited', tool: 'gitlab_group_member_get_inherited' },
    add: { id: 'group.group_member_add', tool: 'gitlab_group_member_add' },
    edit: { id: 'group.group_member_edit', tool: 'gitlab_group_member_edit' },
    remove: { id: 'group.group_member_remove', tool: 'gitlab_group_member_remove' },
  }),
];
