- reason: GitLab 19.3 takes it, and the description is older. Where it is ignored, the result says so.
  findings: [project.approval_rule_create param coverage_minimum_threshold]
