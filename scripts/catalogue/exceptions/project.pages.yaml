- reason: GitLab's entity has this name. Its documentation says primary_domain.
  findings: ['project.pages_{get,update} field pages_primary_domain']
