- reason: GitLab's entity for a deploy key has these, and its examples lag.
  findings: ['access.deploy_key_{add,get,list_project} field {fingerprint_sha256,last_used_at}']
