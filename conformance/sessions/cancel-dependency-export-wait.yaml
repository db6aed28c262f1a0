version: 2
title: A cancel ends the wait for a dependency export, and aborts the poll under way
calls:
  - action: dependency.export_wait
    params: { export_id: 7, interval_seconds: 1 }
    token: dependency-export-1
    steps:
      - { progress: 1, message: 'Polling dependency export #7 (attempt 1, status check)...' }
      - { held: poll }
      - cancel
      - { aborted: poll }
      - { watch_seconds: 1.2 } # past the time of the next poll
      - { result: none }
gitlab:
  replies:
    - { request: GET /dependency_list_exports/7, json: { id: 7, status: running, has_finished: false } }
  ignore: [GET /version] # the edition, which is read once in ten minutes
  holds:
    poll: { request: GET /dependency_list_exports/7 }
  requests:
    - { request: GET /dependency_list_exports/7, aborted: true }
