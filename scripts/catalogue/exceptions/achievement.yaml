- reason: GitLab tells an image's type from its name and content.
  findings: ['achievement.{create,update} lacks avatar_content_type']
