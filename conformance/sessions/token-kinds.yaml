version: 1
title: The token comes back as it came, with its JSON type
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41559, fail_on_error: false }
    token: 0
    steps:
      - { progress: 1, message: 'Polling pipeline #41559 (attempt 1, status check)...' }
      - { result: ok, data: { final_status: failed } }
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41559, fail_on_error: false }
    token: ''
    steps:
      - { progress: 1, message: 'Polling pipeline #41559 (attempt 1, status check)...' }
      - { result: ok, data: { final_status: failed } }
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41559, fail_on_error: false }
    token: 7
    steps:
      - { progress: 1, message: 'Polling pipeline #41559 (attempt 1, status check)...' }
      - { result: ok, data: { final_status: failed } }
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41559, fail_on_error: false }
    token: '7'
    steps:
      - { progress: 1, message: 'Polling pipeline #41559 (attempt 1, status check)...' }
      - { result: ok, data: { final_status: failed } }
gitlab:
  requests:
    - { request: GET /projects/demo%2Fapp/pipelines/41559, times: 4 }
