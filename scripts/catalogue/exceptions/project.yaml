- reason: GitLab takes this setting only in an update, and project.update has it.
  findings: [project.create lacks ci_forward_deployment_enabled]
- reason: GitLab needs a name or a path. The reference requires the name.
  findings: [project.create required name]
- reason: The action derives it from the *_events flags that are on.
  findings: ['project.hook_* field events']
- reason: The file comes from file_path or content_base64.
  findings: [project.import_from_file optional file]
- reason: The reply is a group label. The view is shared with project labels, and absent fields are left out.
  findings: ['project.label_promote field {priority,is_project_label}']
- reason: GitLab describes the reply to a caller without a token; a signed-in caller gets these too.
  findings: ['project.{list,list_user_projects} field {archived,statistics.storage_size}']
- reason: GitLab takes an array of integers; its description names only the element's type.
  findings: [project.milestone_list type iids]
- reason: The reference's table gives no kind. It cannot be undone.
  findings: [project.milestone_promote kind]
- reason: Left out, the member's current role is read and sent.
  findings: [project.member_edit optional access_level]
- reason: The file travels in the multipart form, from file_path or content_base64.
  findings: [project.upload optional file]
- reason: It can write to the server's disk, so it must not pass for a read.
  findings: [project.export_download kind]
- reason: It travels in the form as override_params[visibility].
  findings: [project.import_from_file param visibility]
- reason: GitLab's entity has it from 19.0. Without it, a hook is taken to have a token.
  findings: [entity.Webhook field token_present]
- reason: It merges the labels of every project in the group, and cannot be undone.
  findings: [project.label_promote kind]
- reason: GitLab takes an array of integers; its description names only the element's type.
  findings: [project.members type user_ids]
- reason: The row is shared with issue.list, whose reply has it. Absent fields are left out.
  findings: [project.milestone_issues field health_status]
