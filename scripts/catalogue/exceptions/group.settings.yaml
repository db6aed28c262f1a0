- reason: The action derives it from the *_events flags that are on.
  findings: ['group.hook_* field events']
- reason: The action takes them from custom_headers and url_variables, which it does not show.
  findings: ['{group,project}.hook_* field {custom_header_keys,url_variable_keys}']
- reason: GitLab answers with its WebHookLog entity, which its description leaves out.
  findings: ['{group,project}.hook_deliveries reply']
- reason: In GitLab's route, name is the path's own parameter, so it cannot rename a rule.
  findings: [group.protected_branch_update lacks name]
