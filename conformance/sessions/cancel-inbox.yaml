version: 2
title: A cancelled inbox drops the merge request that it is reading, and sends no closing frame
calls:
  - action: user.inbox
    params: {}
    token: inbox-1
    steps:
      - { progress: 1, message: 'Listing your merge requests, to-dos and issues' }
      - { progress: 2, total: 5, message: Read 0 of 3 details }
      - { progress: 3, total: 5, message: Read 1 of 3 details }
      - { progress: 4, total: 5, message: Read 2 of 3 details }
      - { held: last }
      - cancel
      - { aborted: last }
      - { watch_seconds: 0.5 } # Reads that were already on their way arrive in this session, not the next.
      - { result: none }
gitlab:
  holds:
    last: { request: GET /projects/30/merge_requests/5 }
