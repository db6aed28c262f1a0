- reason: The route came in GitLab 19.4, and the description is older.
  findings: [project.dependency_firewall_evaluate route]
- reason: The reference's table gives no kind. It changes nothing.
  findings: [project.dependency_firewall_evaluate kind]
