version: 1
title: With JSON responses the server warns once, at the start
only: { modes: [json-stateless, json-sessions], because: the warning is for JSON responses }
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41559, fail_on_error: false }
    token: call-47
    steps:
      - { progress: 1, message: 'Polling pipeline #41559 (attempt 1, status check)...' }
      - { result: ok, data: { final_status: failed } }
log: { --json-response: 1 }
