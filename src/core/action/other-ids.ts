/** By action, the other ids that jmrplens/gitlab-mcp-server takes for it, which its users' prompts may hold. */
const OTHER_IDS = `
  access.deploy_key_add deploy_key.create
  access.deploy_key_delete deploy_key.delete
  access.deploy_key_get deploy_key.get
  access.deploy_key_list_project deploy_key.list
  access.deploy_key_update deploy_key.update
  access.deploy_token_create_project deploy_token.create
  access.deploy_token_delete_project deploy_token.delete
  access.deploy_token_get_project deploy_token.get
  access.deploy_token_list_project deploy_token.list
  access.token_project_create project_access_token.create
  access.token_project_revoke project_access_token.revoke
  admin.broadcast_message_create broadcast_message.create
  admin.broadcast_message_delete broadcast_message.delete
  admin.terraform_state_delete terraform_state.delete
  admin.terraform_state_get terraform_state.get
  admin.terraform_state_list terraform_state.list
  admin.terraform_state_lock terraform_state.lock
  admin.terraform_state_unlock terraform_state.unlock
  admin.terraform_version_delete terraform_state.delete_version terraform_state.version_delete
  audit_event.list_group group.audit_events
  branch.get_protected branch.protected_list
  branch.update_protected branch.update_protection
  ci_catalog.list ci_catalog.resource_list
  ci_variable.create variable.create
  ci_variable.group_create group.variable.create
  custom_emoji.create group.custom_emoji_create
  custom_emoji.delete group.custom_emoji_delete
  custom_emoji.list group.custom_emoji_list
  discover_project.resolve gitlab_discover_project
  enterprise_user.list enterprise_user.group_list
  external_status_check.list_project project.status_check_list project.status_checks.list
  feature_flags.feature_flag_list feature_flag.list
  feature_flags.ff_user_list_create feature_flag_user_list.create
  feature_flags.ff_user_list_delete feature_flag_user_list.delete
  feature_flags.ff_user_list_get feature_flag_user_list.get
  feature_flags.ff_user_list_list feature_flag_user_list.list feature_flags.feature_flag_user_list feature_flags.feature_flag_user_list_list feature_flags.feature_flag_user_lists_list
  feature_flags.ff_user_list_update feature_flag_user_list.update
  geo.list geo.node_list
  group.epic_discussion_delete_note epic_discussion_note_delete group.epic_discussion_note_delete
  group.epic_discussion_update_note epic_discussion_note_update group.epic_discussion_note_update
  group.service_account_delete group_service_account.delete service_account.delete
  group.service_account_pat_revoke group_service_account.pat_revoke group_service_account.personal_access_token_revoke group_service_account.revoke_pat service_account_pat.revoke
  group.service_account_update group_service_account.update
  interactive.issue_create gitlab_interactive_issue.create gitlab_interactive_issue_create interactive_issue.create interactive_issue_create
  interactive.mr_create gitlab_interactive_mr_create
  interactive.project_create gitlab_interactive_project_create
  interactive.release_create gitlab_interactive_release_create
  issue.create gitlab_issue.create
  issue.delete gitlab_issue.delete
  issue.link_create issue.link
  issue.note_create issue.note.create issue_note.create
  issue.note_delete issue.note.delete issue_note.delete
  issue.note_get issue.note.get issue_note.get
  issue.note_list issue.note.list issue.notes issue.notes.list issue_note.list
  issue.note_update issue.note.update issue_note.update
  job.download_single_artifact job.artifact_download
  job.list pipeline.jobs
  job.token_scope_list_inbound ci_job_token_scope.inbound_allowlist.list
  job.token_scope_remove_project job.token_scope_remove_inbound
  member_role.list_group group.custom_member_roles_list
  merge_request.emoji_mr_create merge_request.award_emoji_add merge_request.award_emoji_create merge_request.emoji_award_create merge_request.emoji_mr_award_create
  merge_request.emoji_mr_delete merge_request.emoji_award_delete merge_request.emoji_mr_award_delete
  merge_request.merge merge_request.accept
  merge_request.spent_time_add merge_request.add_spent_time merge_request.time_spent_add merge_request.time_spent_set
  merge_request.spent_time_reset merge_request.time_spent_reset
  merge_request.time_estimate_set merge_request.set_time_estimate merge_request.time_estimate
  merge_train.list_project merge_train.list
  mr_review.changes_get merge_request.changes
  mr_review.draft_note_publish_all mr_review.draft_notes_publish mr_review.draft_notes_publish_all mr_review.publish
  mr_review.note_create merge_request_note.create
  mr_review.note_delete merge_request_note.delete
  mr_review.note_get merge_request_note.get
  mr_review.note_update merge_request_note.update
  package.file_list package.files
  package.list generic_package.list package.list_generic package.list_project package.list_project_packages
  package.publish_directory generic_package.publish_directory generic_packages.publish_directory gitlab_package.publish_directory gitlab_package/publish_directory
  pipeline.schedule_create_variable pipeline.schedule_variable_create
  pipeline.schedule_delete_variable pipeline.schedule_variable_delete
  pipeline.schedule_edit_variable pipeline.schedule_variable_update
  project.badge_add badge.add badge.create
  project.badge_delete badge.delete
  project.badge_edit project.badge_update
  project.hook_add hook.add project.hook_create webhook.add webhook.create
  project.hook_delete webhook.delete
  project.hook_list project.hooks.list
  project.member_add project_member.add
  project.member_delete project.member_remove project_member.delete project_member.remove
  project.member_edit project.member_update project_member.edit project_member.update
  project.member_get project_member.get
  project.milestone_create milestone.create
  project.milestone_delete milestone.delete
  project.milestone_get milestone.get
  project.milestone_list milestone.list
  project.milestone_update milestone.update
  project.service_account_delete project_service_account.delete
  project.service_account_pat_revoke project_service_account.pat_revoke project_service_account.personal_access_token_revoke project_service_account.revoke_pat
  project.service_account_update project_service_account.update
  release.create gitlab_release.create gitlab_release/create
  release.link_create release.asset_link.create release.create_link release_link.link_create
  release.link_create_batch gitlab_release.link_create_batch gitlab_release/link_create_batch gitlab_release_link.link_create_batch gitlab_release_link/link_create_batch release_link.create_batch release_link.link_create_batch
  release.link_delete release.asset_link.delete
  release.link_get release.asset_link.get
  release.link_list release.asset_link.list release_link.link_list
  release.link_update release.asset_link.update
  release.list project.releases.list
  repository.file_create repository_file.create
  repository.file_delete repository_file.delete
  repository.file_get repository_file.get repository_file.read
  repository.file_raw repository_files.get_raw_file
  repository.tree repository_tree repository_tree.list
  runner.remove runner.delete
  server.health_check gitlab_server.health_check
  snippet.content personal_snippet.raw
  storage_move.schedule_project project.schedule_storage_move
  tag.delete repository.tag.delete
  user.current me
  wiki.get wiki.show
`;

let idsByOtherId: Map<string, string> | undefined;

export function idMeantBy(name: string): string | undefined {
  idsByOtherId ??= new Map(
    OTHER_IDS.split('\n').flatMap((row) => {
      const [id = '', ...others] = row.trim().split(' ');
      return others.map((other) => [other, id] as const);
    }),
  );
  return idsByOtherId.get(name);
}
