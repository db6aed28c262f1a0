- reason: GitLab's source pages these lists, but its description leaves the parameters out.
  findings: ['merge_request.{participants,pipelines,reviewers} param {page,per_page}']
- reason: GitLab takes an array; its description names only the element's type.
  findings: [merge_request.list type iids, merge_request.context_commits_delete type commits]
- reason: The view is shared with approve, whose example has these fields. Absent fields are left out.
  findings: ['merge_request.unapprove field approvals_{required,left}']
