- reason: GitLab gives all rules at once.
  findings: ['package.protection_rule_list lacks {page,per_page}']
- reason: none unsets the role, and is sent as null or as empty text.
  findings: ['package.{protection,registry}_rule_update enum minimum_access_level_for_*']
