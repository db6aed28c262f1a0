// Excluding an action turns off the others that have its effect.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();

/** An action, and the one whose work it can do. */
const PAIRS = [
  ['issue.work_item_delete', 'group.epic_delete'],
  ['issue.work_item_create', 'group.epic_create'],
  ['issue.work_item_get', 'group.epic_get'],
  ['issue.work_item_note_list', 'group.epic_note_list'],
  ['issue.work_item_update', 'group.epic_update'],
  ['issue.work_item_move', 'group.epic_update'],
  ['issue.work_item_note_delete', 'group.epic_note_delete'],
  ['issue.work_item_discussion_add_note', 'group.epic_discussion_add_note'],
  ['issue.work_item_child_remove', 'group.epic_issue_remove'],
  ['group.epic_issue_list', 'issue.list'],
  ['runner.remove', 'runner.delete_registered'],
  ['runner.delete_by_token', 'runner.delete_registered'],
  ['group.ldap_link_delete', 'group.ldap_link_delete_for_provider'],
  ['external_status_check.list_project', 'external_status_check.list_project_checks'],
  ['merge_request.approval_settings_project_update', 'project.approval_config_change'],
  ['project.pages_unpublish', 'project.pages_domain_delete'],
  ['group.archive', 'project.archive'],
  ['enterprise_user.delete', 'project.delete'],
  ['enterprise_user.disable_2fa', 'user.disable_two_factor'],
  ['access.invite_project', 'project.member_edit'],
  ['snippet.delete', 'snippet.project_delete'],
  ['snippet.update', 'snippet.project_update'],
  ['snippet.content', 'snippet.project_content'],
];
const server = useEmbedded(gitlab, { excludeTools: [...new Set(PAIRS.map(([, excluded]) => excluded))] });

test.each(PAIRS)('%s is off with %s', async (id, excluded) => {
  expect((await server.call(id, {}, { confirm: true })).text).toContain(`${excluded} is excluded`);
});

test.each([
  [
    'group.epic_note_create',
    { full_path: 'demo', epic_iid: 1, body: '/close', quick_actions: true },
    'group.epic_update',
  ],
  ['group.service_account_delete', { group_id: 2, service_account_id: 3, hard_delete: true }, 'project.delete'],
])('%s refuses the parameter that has such an effect', async (id, params, excluded) => {
  expect((await server.call(id, params, { confirm: true })).text).toContain(`${excluded} is excluded`);
});
