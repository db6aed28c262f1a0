- reason: GitLab's handler does not declare these, and drops them.
  findings:
    - user.add_email lacks skip_confirmation
    - user.{create,modify} lacks job_title
    - user.modify lacks locked
    - user.notification_{group,project}_update lacks notification_email
    - user.notification_project_update lacks new_epic
- reason: GitLab's model saves no token without scopes.
  findings: [user.create_impersonation_token required scopes]
- reason: The reference gives it no kind.
  findings: [user.update_service_account kind]
