- reason: The handler declares an array of strings.
  findings: ['dora_metrics.* type environment_tiers']
