import { inGroup, rest } from '../../core/action/index.js';
import { groupRowView } from '../entities/group.js';
import { projectRowView } from '../entities/project.js';
import { GROUP } from '../families/containers.js';
import { invitedGroupsAction, shareAction, unshareAction } from '../families/sharing.js';
import { groupFilters, projectFilters, visibility } from '../params/namespace.js';
import { sorting } from '../params/sorting.js';

const { search, archived, starred, min_access_level, simple } = projectFilters;

export const sharingActions = [
  // Each of these two effects has two names, and excluding one must turn off both.
  shareAction(GROUP, 'shared_group_id', { id: 'group.share_with_group', uses: ['group.group_member_share'] }),
  shareAction(GROUP, 'share_group_id', {
    id: 'group.group_member_share',
    tool: 'gitlab_group_share',
    uses: ['group.share_with_group'],
  }),
  unshareAction(GROUP, 'shared_group_id', { id: 'group.unshare_from_group', uses: ['group.group_member_unshare'] }),
  unshareAction(GROUP, 'share_group_id', {
    id: 'group.group_member_unshare',
    tool: 'gitlab_group_unshare',
    uses: ['group.unshare_from_group'],
  }),
  invitedGroupsAction(GROUP, { id: 'group.invited_groups', tool: 'gitlab_group_invited_list' }),
  rest({
    id: 'group.shared_with',
    tool: 'gitlab_group_shared_with_list',
    kind: 'read',
    needs: { version: '17.2' },
    description: 'List the other groups that a group has been invited to, and so that its members can reach.',
    keywords: 'shared access',
    route: 'GET /groups/:group_id/groups/shared',
    params: { ...inGroup, search: groupFilters.search, visibility, min_access_level, ...sorting('name', 'path', 'id') },
    list: 'groups',
    show: groupRowView,
  }),
  rest({
    id: 'group.shared_projects',
    tool: 'gitlab_group_shared_projects_list',
    kind: 'read',
    description: 'List the projects from elsewhere that are shared with a group.',
    keywords: 'invited access',
    route: 'GET /groups/:group_id/projects/shared',
    params: {
      ...inGroup,
      ...{ search, archived, visibility, starred, min_access_level, simple },
      ...sorting('id', 'name', 'path', 'created_at', 'updated_at', 'last_activity_at'),
    },
    list: 'projects',
    show: projectRowView,
  }),
];
