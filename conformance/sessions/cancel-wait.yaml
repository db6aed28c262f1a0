version: 2
title: A cancel aborts the poll under way and ends the polling, with request id 0 too
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41558, interval_seconds: 1 }
    id: 0
    token: wait-1
    steps:
      - { progress: 1, message: 'Polling pipeline #41558 (attempt 1, status check)...' }
      - { held: poll }
      - cancel
      - { aborted: poll }
      - { watch_seconds: 1.2 } # past the time of the next poll
      - { result: none }
gitlab:
  holds:
    poll: { request: GET /projects/demo%2Fapp/pipelines/41558 }
  requests:
    - { request: GET /projects/demo%2Fapp/pipelines/41558, aborted: true }
