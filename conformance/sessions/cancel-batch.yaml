version: 2
title: A cancelled batch drops the item under way, and starts no other
calls:
  - action: batch.run
    params:
      action: issue.update
      params: { project_id: demo/app, issue_iid: 1 }
      each: [{ title: First }, { title: Second }, { title: Third }]
    token: batch-2
    steps:
      - { progress: 0, total: 3, message: 0 of 3 items }
      - { progress: 1, total: 3, message: 1 of 3 items }
      - { held: second }
      - cancel
      - { aborted: second }
      - { result: none }
gitlab:
  replies:
    - { request: PUT /projects/demo%2Fapp/issues/1, json: { iid: 1, title: First } }
  holds:
    second: { request: PUT /projects/demo%2Fapp/issues/1, skip: 1 }
  requests:
    - { request: PUT /projects/demo%2Fapp/issues/1, body: { title: First } }
    - { request: PUT /projects/demo%2Fapp/issues/1, body: { title: Second }, aborted: true }
