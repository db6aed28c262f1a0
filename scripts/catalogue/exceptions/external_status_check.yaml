- reason: GitLab's source pages this list, but its description leaves the parameters out.
  findings: ['external_status_check.list_project_mr_checks param {page,per_page}']
- reason: GitLab 19.3 requires it. An older one would pass the check by default.
  findings: [external_status_check.set_project_mr_status required status]
