- reason: The route came in GitLab 19.4, and the description is older.
  findings: [project.dependency_firewall_evaluate route]
