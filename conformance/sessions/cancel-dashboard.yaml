version: 2
title: A cancelled dashboard drops the merge request that it is reading, and sends no closing frame
calls:
  - action: merge_request.dashboard
    tools: { individual: gitlab_mr_dashboard }
    params: { project_id: 30, author_username: demo }
    token: dashboard-1
    steps:
      - { progress: 1, message: 'Listing the open merge requests' }
      - { progress: 2, total: 4, message: Read 0 of 2 merge requests }
      - { progress: 3, total: 4, message: Read 1 of 2 merge requests }
      - { held: last }
      - cancel
      - { aborted: last }
      - { watch_seconds: 0.5 } # Reads that were already on their way arrive in this session, not the next.
      - { result: none }
gitlab:
  holds:
    last: { request: GET /projects/30/merge_requests/5 }
