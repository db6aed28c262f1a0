version: 2
title: A cancelled diagnosis drops the log that it is reading, and sends no closing frame
calls:
  - action: pipeline.diagnose
    params: { project_id: demo/app, pipeline_id: 41559 }
    token: why-2
    steps:
      - { progress: 1, message: Looking for the failed jobs of pipeline 41559 }
      - { progress: 2, total: 3, message: Found 1 failed job }
      - { held: log }
      - { held: report }
      - cancel
      - { aborted: log }
      - { aborted: report }
      - { result: none }
gitlab:
  holds:
    log: { request: GET /projects/demo%2Fapp/jobs/9003/trace, after_bytes: 2000 }
    report: { request: GET /projects/demo%2Fapp/pipelines/41559/test_report }
  requests:
    - any_order:
        - GET /projects/demo%2Fapp/pipelines/41559
        - GET /projects/demo%2Fapp/pipelines/41559/jobs
        - GET /projects/demo%2Fapp/pipelines/41559/bridges
    - any_order:
        - { request: GET /projects/demo%2Fapp/pipelines/41559/test_report, aborted: true }
        - { request: GET /projects/demo%2Fapp/jobs/9003/trace, aborted: true }
