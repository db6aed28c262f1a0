version: 2
title: A cancelled issue context drops the comments that it is reading, and sends no closing frame
calls:
  - action: issue.context
    params: { project_id: 30, issue_iid: 1 }
    token: issue-context-1
    steps:
      - { progress: 1, message: 'Reading issue #1' }
      - { progress: 2, total: 6, message: Read 0 of 4 parts }
      - { progress: 3, total: 6, message: Read 1 of 4 parts }
      - { progress: 4, total: 6, message: Read 2 of 4 parts }
      - { progress: 5, total: 6, message: Read 3 of 4 parts }
      - { held: last }
      - cancel
      - { aborted: last }
      - { watch_seconds: 0.5 } # Reads that were already on their way arrive in this session, not the next.
      - { result: none }
gitlab:
  holds:
    last: { request: GET /projects/30/issues/1/notes }
