version: 1
title: A diagnosis counts its logs in one series, whichever is read first
calls:
  - action: pipeline.diagnose
    params: { project_id: demo/app, pipeline_id: 41560 }
    token: why-1
    steps:
      - { progress: 1, message: Looking for the failed jobs of pipeline 41560 }
      - { progress: 2, total: 6, message: Found 4 failed jobs }
      - { progress: 3, total: 6, message: Read 1 of 4 logs }
      - { progress: 4, total: 6, message: Read 2 of 4 logs }
      - { progress: 5, total: 6, message: Read 3 of 4 logs }
      - { held: first-log }
      - { release: first-log }
      - { progress: 6, total: 6, message: Read 4 of 4 logs }
      - { result: ok, says: 'Received: 108', data: { summary: 4 jobs failed., allowed_to_fail: audit } }
gitlab:
  holds:
    first-log: { request: GET /projects/demo%2Fapp/jobs/9012/trace }
  requests:
    - any_order:
        - GET /projects/demo%2Fapp/pipelines/41560
        - GET /projects/demo%2Fapp/pipelines/41560/jobs
        - GET /projects/demo%2Fapp/pipelines/41560/bridges
    - GET /projects/demo%2Fapp/pipelines/41561
    - any_order:
        - GET /projects/demo%2Fapp/pipelines/41561/jobs
        - GET /projects/demo%2Fapp/pipelines/41561/bridges
    - any_order:
        - GET /projects/demo%2Fapp/pipelines/41560/test_report
        - GET /projects/demo%2Fapp/pipelines/41561/test_report
        - GET /projects/demo%2Fapp/jobs/9012/trace
        - GET /projects/demo%2Fapp/jobs/9013/trace
        - GET /projects/demo%2Fapp/jobs/9015/trace
        - GET /projects/demo%2Fapp/jobs/9017/trace
