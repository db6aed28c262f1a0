version: 1
title: A wait for a merge request counts its polls, and ends when something blocks the merge
calls:
  - action: merge_request.wait
    tools: { individual: gitlab_mr_wait }
    params: { project_id: 2, merge_request_iid: 1, interval_seconds: 1 }
    token: merge-1
    steps:
      - { progress: 1, message: 'Polling merge request !1 (attempt 1, status check)...' }
      - { progress: 2, message: 'Polling merge request !1 (attempt 2, status check)...' }
      - { result: ok, data: { outcome: blocked, reason: it needs approval, poll_count: 2, timed_out: false } }
gitlab:
  replies:
    - request: GET /projects/2/merge_requests/1
      json: { iid: 1, state: opened, detailed_merge_status: checking }
      times: 1
    - request: GET /projects/2/merge_requests/1
      json: { iid: 1, state: opened, detailed_merge_status: not_approved }
  requests:
    - { request: GET /projects/2/merge_requests/1, times: 2 }
