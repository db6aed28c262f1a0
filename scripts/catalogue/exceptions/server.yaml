- reason: The reference gives it no tool of its own, and here every action has one.
  findings: [server.health_check tool]
