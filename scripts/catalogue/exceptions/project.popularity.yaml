- reason: GitLab's source answers with starred_since and the user. Its description names only a user.
  findings: ['project.list_starrers field {starred_since,user.*}']
- reason: GitLab's route has no such filter, and would ignore it.
  findings: ['project.list_user_contributed lacks {archived,search,visibility}']
- reason: GitLab describes the reply to a caller without a token. The view is shared, and absent fields are left out.
  findings: ['project.list_user_{contributed,starred} field {archived,statistics.storage_size}']
