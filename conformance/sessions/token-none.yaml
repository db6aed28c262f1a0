version: 1
title: A call without a token gets no frames, and the same result
calls:
  - action: pipeline.wait
    params: { project_id: demo/app, pipeline_id: 41559, fail_on_error: false }
    steps:
      - { result: ok, data: { final_status: failed } }
  - action: project.upload
    params: { project_id: demo/app, filename: a.txt, content_base64: aGVsbG8= }
    steps:
      - { result: ok, data: { alt: a.txt } }
gitlab:
  requests:
    - GET /projects/demo%2Fapp/pipelines/41559
    - POST /projects/demo%2Fapp/uploads
