- reason: With clear, it is sent as null.
  findings: [compliance_policy.update optional csp_namespace_id]
