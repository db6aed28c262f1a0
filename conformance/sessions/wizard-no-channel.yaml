version: 1
title: A mode that cannot carry a question names the plain action at once
only: { modes: [json-stateless, json-sessions], eras: [2025], because: questions have a way to travel here }
client: { get_stream: false }
calls:
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: wiz-1
    steps:
      - { result: error, says: issue.create }
gitlab:
  requests: []
