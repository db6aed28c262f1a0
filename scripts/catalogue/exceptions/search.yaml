- reason: With group_id the action calls the group's search route, where it is in the path.
  findings: ['search.* param group_id']
- reason: The reply depends on the scope, so it has no schema. The fields follow GitLab's page on the search API.
  findings: ['search.* reply']
