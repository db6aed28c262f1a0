import { inProject, integer, rest, withoutTopic } from '../../core/action/index.js';
import { badgeActions } from '../families/badges.js';
import { boardActions } from '../families/boards.js';
import { burndownAction } from '../families/burndown.js';
import { containerHookActions } from '../families/container-hooks.js';
import { PROJECT } from '../families/containers.js';
import { labelActions, labelParam, labelView, ownLabel } from '../families/labels.js';
import { memberActions } from '../families/members.js';
import { milestoneActions } from '../families/milestones.js';
import { pushRuleActions } from '../families/push-rules.js';
import { projectSecuritySettings } from '../families/security-settings.js';
import { serviceAccountActions } from '../families/service-accounts.js';
import { uploadedFileActions } from '../families/uploaded-files.js';
import { approvalConfigActions } from './approval-config.js';
import { approvalRuleActions } from './approval-rules.js';
import { avatarActions } from './avatar.js';
import { exportActions } from './export.js';
import { findActions } from './find.js';
import { integrationActions } from './integrations.js';
import { lifecycleActions } from './lifecycle.js';
import { promoteMilestone } from './milestone-promotion.js';
import { pagesActions } from './pages.js';
import { popularityActions } from './popularity.js';
import { pullMirrorActions } from './pull-mirror.js';
import { pushMirrorActions } from './push-mirrors.js';
import { settingsActions } from './settings.js';
import { sharingActions } from './sharing.js';
import { targetBranchRuleActions } from './target-branch-rules.js';
import { upkeepActions } from './upkeep.js';
import { uploadContentActions } from './upload-content.js';
import { upload } from './upload.js';

/** What a project holds. */
const contents = [
  ...containerHookActions(PROJECT),
  upload,
  ...uploadContentActions,
  ...uploadedFileActions(PROJECT, {
    list: { id: 'project.upload_list' },
    delete: { id: 'project.upload_delete' },
    deleteByLink: { id: 'project.upload_delete_by_secret' },
  }),
  ...labelActions(PROJECT, {
    id: 'project.label',
    tool: 'gitlab_label',
    attributes: { priority: integer('0 is the highest', { minimum: 0 }) },
  }),
  rest({
    id: 'project.label_promote',
    tool: 'gitlab_label_promote',
    kind: 'destructive',
    description:
      "Promote a project label to a group label, merging those of the same name in the group's projects. It cannot be undone.",
    keywords: 'make turn convert available whole',
    route: 'PUT /projects/:project_id/labels/:label_id/promote',
    params: { ...inProject, ...labelParam },
    prepare: (input, call) => ownLabel(PROJECT, input, call),
    show: labelView,
  }),
  ...milestoneActions(PROJECT, { id: 'project.milestone', tool: 'gitlab_milestone' }),
  promoteMilestone,
  ...approvalRuleActions,
  ...approvalConfigActions,
  ...integrationActions,
  ...pushMirrorActions,
  ...pullMirrorActions,
  ...pagesActions,
  burndownAction(PROJECT, { id: 'project.milestone_burndown', tool: 'gitlab_milestone_burndown_events' }),
  ...boardActions(PROJECT, {
    id: 'project.board',
    tool: 'gitlab_board',
    columns: {
      list: 'list_list',
      get: 'list_get',
      create: 'list_create',
      update: 'list_update',
      delete: 'list_delete',
    },
  }),
  ...badgeActions(PROJECT),
  ...pushRuleActions(PROJECT),
  ...targetBranchRuleActions,
  ...projectSecuritySettings,
  ...serviceAccountActions(PROJECT),
  ...memberActions(PROJECT, {
    list: { id: 'project.members', tool: 'gitlab_project_members_list' },
    get: { id: 'project.member_get' },
    inherited: { id: 'project.member_inherited', tool: 'gitlab_project_member_get_inherited' },
    add: { id: 'project.member_add' },
    edit: { id: 'project.member_edit' },
    remove: { id: 'project.member_delete' },
  }),
];

export default [
  ...findActions,
  ...settingsActions,
  ...lifecycleActions,
  ...upkeepActions,
  ...popularityActions,
  ...exportActions,
  ...sharingActions,
  ...avatarActions,
  ...withoutTopic(contents),
];
