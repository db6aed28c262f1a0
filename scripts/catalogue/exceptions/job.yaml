- reason: GitLab's documentation takes one status or a list of them (scope[]).
  findings: [job.list_project type scope]
- reason: It can write to the server's disk, so it must not pass for a read.
  findings: [job.artifacts kind, job.download_artifacts kind]
