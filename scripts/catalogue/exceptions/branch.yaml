- reason: The action joins order_by and sort into GitLab's single sort value.
  findings: [branch.list enum sort]
