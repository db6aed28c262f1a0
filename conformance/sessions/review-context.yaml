version: 1
title: A review's context is read side by side, and its frames count the parts whichever comes last
calls:
  - action: merge_request.review_context
    tools: { individual: gitlab_mr_review_context }
    params: { project_id: 2, merge_request_iid: 1 }
    token: context-1
    steps:
      - { progress: 1, message: 'Reading merge request !1' }
      - { progress: 2, total: 5, message: Read 1 of 4 parts }
      - { progress: 3, total: 5, message: Read 2 of 4 parts }
      - { progress: 4, total: 5, message: Read 3 of 4 parts }
      - { held: diff }
      - { release: diff }
      - { progress: 5, total: 5, message: Read 4 of 4 parts }
      - { result: ok, says: '-2|  return fetch(path);', data: { blocked_by: it has unresolved threads } }
gitlab:
  holds:
    diff: { request: GET /projects/2/merge_requests/1/diffs }
  requests:
    - GET /projects/2/merge_requests/1
    - any_order:
        - GET /projects/2/merge_requests/1/diffs
        - GET /projects/2/merge_requests/1/discussions
        - GET /projects/2/merge_requests/1/approvals
