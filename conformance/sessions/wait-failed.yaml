version: 1
title: The frame comes before an error result too
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41559 }
    token: call-44
    steps:
      - { progress: 1, message: 'Polling pipeline #41559 (attempt 1, status check)...' }
      - { result: error, says: 'finished with status "failed"' }
gitlab:
  requests:
    - GET /projects/demo%2Fapp/pipelines/41559
