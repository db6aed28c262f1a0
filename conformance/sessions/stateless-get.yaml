version: 1
title: A stateless server answers GET with 405
only:
  { modes: [sse-stateless, json-stateless], eras: [2025], because: only a stateless server of the 2025 era is asked }
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41559, fail_on_error: false }
    token: call-46
    steps:
      - { progress: 1, message: 'Polling pipeline #41559 (attempt 1, status check)...' }
      - { result: ok, data: { final_status: failed } }
get_status: 405
