version: 2
title: Cancelled insights drop the jobs that they are reading, and send no closing frame
calls:
  - action: pipeline.insights
    params: { project_id: 30, last: 2 }
    token: insights-1
    steps:
      - { progress: 1, message: 'Listing the pipelines' }
      - { progress: 2, total: 4, message: Read 0 of 2 pipelines and test reports }
      - { held: jobs }
      - cancel
      - { aborted: jobs }
      - { watch_seconds: 0.5 } # Reads that were already on their way arrive in this session, not the next.
      - { result: none }
gitlab:
  holds:
    jobs: { request: POST /api/graphql }
