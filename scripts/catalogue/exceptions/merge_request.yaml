- reason: GitLab's source pages these lists, but its description leaves the parameters out.
  findings: ['merge_request.{participants,pipelines,reviewers} param {page,per_page}']
- reason: GitLab takes an array; its description names only the element's type.
  findings: [merge_request.list type iids, merge_request.context_commits_delete type commits]
- reason: The view is shared with approve, whose example has these fields. Absent fields are left out.
  findings: ['merge_request.unapprove field approvals_{required,left}']
- reason: The Enterprise Edition's entity, ApprovalState, has these; the description is the Community Edition's.
  findings:
    - merge_request.{approval_config,approve,unapprove} field approval_rules_left.*
    - merge_request.approval_config field suggested_approvers.username
- reason: The default branch is looked up and sent.
  findings: [merge_request.create optional target_branch]
- reason: In GitLab's source and API docs of 19.3, and newer than its description.
  findings: ['merge_request.list* param merged_{after,before}']
