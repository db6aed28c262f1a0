import {
  ActionError,
  fields,
  flag,
  idOrPath,
  inGroup,
  integer,
  list,
  path,
  quote,
  rest,
  text,
} from '../../core/action/index.js';
import { GROUP } from '../families/containers.js';
import { deletion, restoration } from '../families/deletion.js';
import { confirmOpening } from '../params/exposure.js';
import { numericId } from '../params/lookups.js';
import { activeSince, groupFilters, visibility } from '../params/namespace.js';
import { groupRowView, groupView } from '../entities/group.js';

const settings = {
  description: text().keepingEmpty(),
  visibility,
  default_branch: text('For its new projects').needing({ version: '16.11' }),
  lfs_enabled: flag(),
  request_access_enabled: flag(),
};
const changes = { name: text(), path: text('URL slug; changing it changes every URL in the group'), ...settings };

const settingsView = [...groupView, 'default_branch', 'lfs_enabled', 'request_access_enabled'];

export const groupActions = [
  rest({
    id: 'group.list',
    everyday: true,
    kind: 'read',
    description: 'List the groups that you belong to, or all that you can see.',
    keywords: 'my organizations teams',
    route: 'GET /groups',
    reach: 'mixed',
    params: {
      ...groupFilters,
      top_level_only: flag(),
      active: activeSince('18.0'),
      archived: flag().needing({ version: '18.2' }, [true, false]),
      visibility: visibility.needing({ version: '16.10' }),
      skip_groups: list(integer(), 'Ids to leave out'),
      with_custom_attributes: flag(),
    },
    list: 'groups',
    show: groupRowView,
  }),
  rest({
    id: 'group.search',
    kind: 'read',
    description: 'Search for groups by name or path, among all that you can see.',
    keywords: 'find organization team',
    uses: ['group.list'],
    route: 'GET /groups',
    reach: 'mixed',
    params: { query: text().required().sentAs('search') },
    fixed: { all_available: true },
    list: 'groups',
    show: groupRowView,
  }),
  rest({
    id: 'group.get',
    secrets: ['runners_token'],
    kind: 'read',
    description: "Get a group's details and settings.",
    keywords: 'organization info id visibility description',
    route: 'GET /groups/:group_id',
    params: inGroup,
    fixed: { with_projects: false },
    show: settingsView,
  }),
  rest({
    id: 'group.create',
    kind: 'write',
    description: 'Create a group, or a subgroup of another.',
    keywords: 'new organization team',
    route: 'POST /groups',
    reach: 'creates',
    params: {
      name: text().required(),
      path: text('URL slug; by default made from the name'),
      parent_id: idOrPath('group', 'Id or path of the parent group'),
      ...settings,
    },
    prepare: async (input, call) => ({
      path: input.path ?? slugOf(input.name),
      parent_id: await numericId(call, 'groups', input.parent_id),
    }),
    show: groupView,
  }),
  rest({
    id: 'group.update',
    secrets: ['runners_token'],
    kind: 'write',
    confirms: true,
    description: 'Rename a group, or change its description, visibility or other settings.',
    keywords: 'edit private public visibility description settings require enforce two-factor',
    route: 'PUT /groups/:group_id',
    params: { ...inGroup, ...changes },
    atLeastOne: [Object.keys(changes)],
    async prepare(input, call) {
      await confirmOpening(call, 'group', input, () =>
        call.gitlab.get(path`/groups/${input.group_id}`, { with_projects: false }),
      );
      return {};
    },
    show: settingsView,
  }),
  deletion(GROUP, 'all its subgroups and projects'),
  restoration(GROUP, groupView),
  rest({
    id: 'group.transfer_locations',
    kind: 'read',
    description: 'List the parent groups that a group could be moved under.',
    keywords: 'where destinations',
    route: 'GET /groups/:group_id/transfer_locations',
    params: { ...inGroup, search: text() },
    list: 'groups',
    show: fields('id name full_path'),
  }),
];

/** GitLab makes a project's path from its name, but not a group's. */
function slugOf(name: string): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .toLowerCase()
    .match(/[a-z\d_]+/g);
  if (words) return words.join('-');
  throw new ActionError(
    'input',
    `No URL slug can be made from ${quote(name)}. Give path, in Latin letters and digits.`,
  );
}
