version: 2
title: A cancelled wait for a merge request aborts its poll, and polls no more
calls:
  - action: merge_request.wait
    tools: { individual: gitlab_mr_wait }
    params: { project_id: 2, merge_request_iid: 1, until: merged, interval_seconds: 1 }
    token: merge-2
    steps:
      - { progress: 1, message: 'Polling merge request !1 (attempt 1, status check)...' }
      - { held: poll }
      - cancel
      - { aborted: poll }
      - { watch_seconds: 1.2 } # past the time of the next poll
      - { result: none }
gitlab:
  holds:
    poll: { request: GET /projects/2/merge_requests/1 }
  requests:
    - { request: GET /projects/2/merge_requests/1, aborted: true }
