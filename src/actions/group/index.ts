import { date, flag, text } from '../../core/action/index.js';
import { boardActions } from '../families/boards.js';
import { burndownAction } from '../families/burndown.js';
import { GROUP } from '../families/containers.js';
import { labelActions } from '../families/labels.js';
import { memberActions } from '../families/members.js';
import { milestoneActions } from '../families/milestones.js';
import { serviceAccountActions } from '../families/service-accounts.js';
import { uploadedFileActions } from '../families/uploaded-files.js';
import { wikiActions } from '../families/wiki.js';
import { activityActions } from './activity.js';
import { archiveActions } from './archive.js';
import { epicActions } from '../work-items/epics.js';
import { contentActions } from './contents.js';
import { credentialActions } from './credentials.js';
import { epicRecordActions } from './epic-records.js';
import { exportActions } from './export.js';
import { groupActions } from './groups.js';
import { identityLinkActions } from './identity-links.js';
import { seatActions } from './seats.js';
import { settingsActions } from './settings.js';
import { sharingActions } from './sharing.js';

export default [
  ...groupActions,
  ...contentActions,
  ...settingsActions,
  ...archiveActions,
  ...exportActions,
  ...sharingActions,
  ...identityLinkActions,
  ...seatActions,
  ...credentialActions,
  ...serviceAccountActions(GROUP),
  ...activityActions,
  ...epicRecordActions,
  ...boardActions(GROUP, {
    id: 'group.group_board',
    tool: 'gitlab_group_board',
    columns: {
      list: 'list_lists',
      get: 'get_list',
      create: 'create_list',
      update: 'update_list',
      delete: 'delete_list',
    },
  }),
  burndownAction(GROUP, { id: 'group.group_milestone_burndown', tool: 'gitlab_group_milestone_burndown_events' }),
  ...epicActions,
  ...wikiActions(
    GROUP,
    {
      list: 'group.wiki_list',
      get: 'group.wiki_get',
      create: 'group.wiki_create',
      update: 'group.wiki_edit',
      delete: 'group.wiki_delete',
    },
    { tier: 'Premium' },
  ),
  ...uploadedFileActions(GROUP, {
    list: { id: 'group.group_upload_list', tool: 'gitlab_list_group_markdown_uploads' },
    delete: { id: 'group.group_upload_delete_by_id', tool: 'gitlab_delete_group_markdown_upload_by_id' },
    deleteByLink: { id: 'group.group_upload_delete_by_secret', tool: 'gitlab_delete_group_markdown_upload_by_secret' },
  }),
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
