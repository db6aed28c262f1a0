- reason: It overwrites what has diverged on the remote, which cannot be undone.
  findings: [project.mirror_force_push kind]
- reason: GitLab takes it from 19.3, and the description is older.
  findings: [project.start_mirroring param force]
