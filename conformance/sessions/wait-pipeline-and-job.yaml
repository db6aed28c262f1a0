version: 1
title: Waits count their polls with no total, each under its own token
concurrent: true
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41557, interval_seconds: 1 }
    token: call-42
    steps:
      - { progress: 1, message: 'Polling pipeline #41557 (attempt 1, status check)...' }
      - { progress: 2, message: 'Polling pipeline #41557 (attempt 2, status check)...' }
      - { progress: 3, message: 'Polling pipeline #41557 (attempt 3, status check)...' }
      - { result: ok, data: { final_status: success, poll_count: 3, timed_out: false } }
  - action: job.wait
    params: { project_id: demo/app, job_id: 9001, interval_seconds: 1 }
    token: call-43
    steps:
      - { progress: 1, message: 'Polling job #9001 (attempt 1, status check)...' }
      - { progress: 2, message: 'Polling job #9001 (attempt 2, status check)...' }
      - { progress: 3, message: 'Polling job #9001 (attempt 3, status check)...' }
      - { result: ok, data: { final_status: success, poll_count: 3 } }
gitlab:
  requests:
    - any_order:
        - { request: GET /projects/demo%2Fapp/pipelines/41557, times: 3 }
        - { request: GET /projects/demo%2Fapp/jobs/9001, times: 3 }
