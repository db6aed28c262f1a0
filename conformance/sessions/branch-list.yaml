version: 1
title: A single request reports nothing
calls:
  - action: branch.list
    params: { project_id: demo/app }
    token: quiet
    steps:
      - { result: ok, data: { pagination: { total_items: 45 } } }
gitlab:
  requests:
    - GET /projects/demo%2Fapp/repository/branches
