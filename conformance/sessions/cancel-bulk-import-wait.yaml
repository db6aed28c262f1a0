version: 2
title: A cancel ends the wait for a migration, and aborts the poll under way
calls:
  - action: admin.bulk_import_wait
    params: { id: 7, interval_seconds: 1 }
    token: bulk-import-1
    steps:
      - { progress: 1, message: 'Polling migration #7 (attempt 1, status check)...' }
      - { held: poll }
      - cancel
      - { aborted: poll }
      - { watch_seconds: 1.2 } # past the time of the next poll
      - { result: none }
gitlab:
  replies:
    - { request: GET /bulk_imports/7, json: { id: 7, status: started } }
  holds:
    poll: { request: GET /bulk_imports/7 }
  requests:
    - { request: GET /bulk_imports/7, aborted: true }
