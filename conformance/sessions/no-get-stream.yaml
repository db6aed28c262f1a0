version: 1
title: Without a GET stream, SSE still carries the frames, JSON drops them, and the call is unharmed
only:
  {
    modes: [sse-stateless, sse-sessions, json-stateless, json-sessions],
    eras: [2025],
    because: there is no GET stream here,
  }
client: { get_stream: false }
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41559, fail_on_error: false }
    token: call-45
    steps:
      - { progress: 1, message: 'Polling pipeline #41559 (attempt 1, status check)...' }
      - { result: ok, data: { final_status: failed } }
gitlab:
  requests:
    - GET /projects/demo%2Fapp/pipelines/41559
