version: 2
title: A batch counts its items
calls:
  - action: batch.run
    params:
      { action: branch.get, params: { project_id: demo/app }, each: [{ branch_name: main }, { branch_name: gone }] }
    token: batch-1
    steps:
      - { progress: 0, total: 2, message: 0 of 2 items }
      - { progress: 1, total: 2, message: 1 of 2 items }
      - { progress: 2, total: 2, message: 2 of 2 items }
      - { result: ok, data: { succeeded: 1, failed: 1, not_tried: 0, unfinished: Item 2 } }
gitlab:
  requests:
    - any_order:
        - GET /projects/demo%2Fapp/repository/branches/main
        - GET /projects/demo%2Fapp/repository/branches/gone
