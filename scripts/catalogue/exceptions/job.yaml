- reason: GitLab's documentation takes one status or a list of them (scope[]).
  findings: [job.list_project type scope]
