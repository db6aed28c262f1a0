- reason: GitLab 18.10 brought these fields.
  findings:
    [runner.controller_get field connected, 'runner.controller_token_{create,get,list,rotate} field last_used_at']
- reason: The old token ends for good.
  findings: [runner.controller_token_rotate kind, 'runner.reset_* kind']
- reason: GitLab records it as contact from the runner, which then shows as online, and adds a manager.
  findings: [runner.verify kind]
- reason: The reference gives it no kind.
  findings: [runner.router_discovery kind]
