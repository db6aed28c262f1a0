version: 2
title: Two calls at once do not cross, and cancelling one leaves the other
concurrent: true
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41558 }
    token: 5
    steps:
      - { progress: 1, message: 'Polling pipeline #41558 (attempt 1, status check)...' }
      - { held: first }
      - { held: second }
      - cancel
      - { aborted: first }
      - { release: second }
      - { result: none }
  - action: job.wait
    params: { project_id: demo/app, job_id: 9004 }
    token: '5'
    steps:
      - { progress: 1, message: 'Polling job #9004 (attempt 1, status check)...' }
      - { result: ok, data: { final_status: manual } }
gitlab:
  holds:
    first: { request: GET /projects/demo%2Fapp/pipelines/41558 }
    second: { request: GET /projects/demo%2Fapp/jobs/9004 }
  requests:
    - any_order:
        - { request: GET /projects/demo%2Fapp/pipelines/41558, aborted: true }
        - GET /projects/demo%2Fapp/jobs/9004
