- reason: GitLab's securityReportFindings has no such argument.
  findings: ['security_finding.list lacks confidence']
