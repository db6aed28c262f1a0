import { fields, flag, inProject, integer, list, rest, text } from '../../core/action/index.js';
import { PROJECT } from '../families/containers.js';
import { invitedGroupsAction, shareAction, unshareAction } from '../families/sharing.js';
import { accessLevel } from '../params/access-level.js';

export const sharingActions = [
  shareAction(PROJECT, 'group_id', { id: 'project.share_with_group' }),
  unshareAction(PROJECT, 'group_id', { id: 'project.delete_shared_group' }),
  invitedGroupsAction(PROJECT, { id: 'project.list_invited_groups' }),
  rest({
    id: 'project.list_groups',
    kind: 'read',
    description: "List a project's parent groups, up to the top level.",
    keywords: 'ancestors belongs',
    route: 'GET /projects/:project_id/groups',
    params: {
      ...inProject,
      search: text('Part of the name or path'),
      skip_groups: list(integer(), 'Ids to leave out'),
      with_shared: flag('Also the groups that it is shared with'),
      shared_min_access_level: accessLevel,
      shared_visible_only: flag('Of those, only the ones that you can see'),
    },
    list: 'groups',
    show: fields('id name full_path'),
  }),
];
