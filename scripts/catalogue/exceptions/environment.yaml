- reason: The action sends false unless told otherwise.
  findings: [environment.deployment_create optional tag]
- reason: GitLab cannot rename an environment.
  findings: [environment.update lacks name]
