- reason: The description writes the same values as Ruby symbols.
  findings: ['dependency.export_create_{group,project} enum export_type']
- reason: GitLab 19.3's entity has it, and the example does not.
  findings: [dependency.export_get field status, entity.DependencyExport field status]
- reason: The handler declares an array of strings.
  findings: [dependency.list type package_manager]
