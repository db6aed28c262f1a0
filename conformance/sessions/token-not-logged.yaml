version: 1
title: The token is not in the log
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 404 }
    token: opaque-91c4
    steps:
      - { progress: 1, message: 'Polling pipeline #404 (attempt 1, status check)...' }
      - { result: error, lacks: opaque-91c4 }
gitlab:
  requests:
    - GET /projects/demo%2Fapp/pipelines/404
log: { opaque-91c4: 0, glpat-stand-in: 0 }
