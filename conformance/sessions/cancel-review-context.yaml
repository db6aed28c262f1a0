version: 2
title: A cancelled review context drops the diff that it is reading, and sends no closing frame
calls:
  - action: merge_request.review_context
    tools: { individual: gitlab_mr_review_context }
    params: { project_id: 2, merge_request_iid: 1 }
    token: context-2
    steps:
      - { progress: 1, message: 'Reading merge request !1' }
      - { progress: 2, total: 5, message: Read 1 of 4 parts }
      - { progress: 3, total: 5, message: Read 2 of 4 parts }
      - { progress: 4, total: 5, message: Read 3 of 4 parts }
      - { held: diff }
      - cancel
      - { aborted: diff }
      - { result: none }
gitlab:
  holds:
    diff: { request: GET /projects/2/merge_requests/1/diffs }
