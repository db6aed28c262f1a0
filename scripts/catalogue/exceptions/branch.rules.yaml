- reason: GitLab pages branch rules only forwards.
  findings: ['branch.rule_list lacks {before,last}']
