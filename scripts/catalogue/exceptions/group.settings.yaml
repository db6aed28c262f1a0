- reason: The action derives it from the *_events flags that are on.
  findings: ['group.hook_* field events']
- reason: The action takes them from custom_headers and url_variables, which it does not show.
  findings: ['{group,project}.hook_* field {custom_header_keys,url_variable_keys}']
- reason: GitLab answers with its WebHookLog entity, which its description leaves out.
  findings: ['{group,project}.hook_deliveries reply']
- reason: In GitLab's route, name is the path's own parameter, so it cannot rename a rule.
  findings: [group.protected_branch_update lacks name]
- reason: Left out, maintainers may deploy.
  findings: ['{group.protected_env,environment.protected}_protect optional deploy_access_levels']
- reason: In GitLab's route, name is the path's own parameter, so it cannot rename a protection.
  findings: ['{group.protected_env,environment.protected}_update lacks name']
- reason: One type serves deployers, approvers and branch rules, and each has only some of its fields.
  findings: ['entity.ProtectedEnvironment field {deploy_access_levels.required_approvals,approval_rules.deploy_key_id}']
- reason: GitLab's preview takes only the two URLs.
  findings: [group.badge_preview lacks name]
- reason: It is the one setting that the action changes.
  findings: [project.security_settings_update required secret_push_protection_enabled]
- reason: GitLab unlinks the forks of the group's projects, which unarchiving does not undo.
  findings: [group.archive kind]
- reason: The file travels in the multipart form, from file_path or content_base64.
  findings: [group.group_import_file optional file, user.upload_avatar optional avatar]
- reason: It can write to the server's disk, so it must not pass for a read.
  findings: [group.group_export_download kind]
- reason: GitLab does not page these lists.
  findings: ['group.{group_milestone_burndown,group_relations_list_status} lacks {page,per_page}']
- reason: GitLab answers with rows of created_at, weight and action, which its description leaves out.
  findings: ['{group.group_,project.}milestone_burndown reply']
