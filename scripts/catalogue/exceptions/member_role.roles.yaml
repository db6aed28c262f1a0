- reason: GitLab's documentation and the reference both require it. The handler would make one up.
  findings: ['member_role.create_{group,instance} required name']
- reason: The action makes this list from the reply's flags.
  findings: ['member_role.{create,list}_{group,instance} field permissions']
