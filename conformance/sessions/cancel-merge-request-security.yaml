version: 2
title: A cancelled wait for a merge request's security report aborts its poll, and polls no more
calls:
  - action: merge_request.security
    tools: { individual: gitlab_mr_security }
    params: { project_id: demo/app, merge_request_iid: 1, interval_seconds: 1 }
    token: security-1
    steps:
      - { progress: 1, message: 'Polling the security report of !1 (attempt 1, status check)...' }
      - { held: poll }
      - cancel
      - { aborted: poll }
      - { watch_seconds: 1.2 } # past the time of the next poll
      - { result: none }
gitlab:
  ignore: [GET /version] # read once for each token
  holds:
    poll: { request: POST /api/graphql }
  requests:
    - { request: POST /api/graphql, aborted: true }
