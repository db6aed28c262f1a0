- reason: GitLab has withdrawn these routes, or moved them to an MCP endpoint of Orbit's own.
  findings: ['orbit.* missing']
