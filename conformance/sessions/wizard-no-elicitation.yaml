version: 1
title: A client that cannot be asked is told the plain action at once
client: { elicitation: false }
calls:
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: wiz-1
    steps:
      - { result: error, says: issue.create }
gitlab:
  requests: []
