version: 1
title: Artifacts are saved with the frames of a download
calls:
  - action: job.artifacts
    params: { project_id: demo/app, job_id: 9001, output_path: '{dir}/artifacts.zip' }
    token: get-2
    steps:
      - series:
          step: 65536
          size: 150000
          message: Downloaded {n} bytes
          closing: Downloaded {n} bytes
      - { result: ok, data: { size: 150000 } }
gitlab:
  replies:
    - { request: GET /projects/demo%2Fapp/jobs/9001/artifacts, bytes: 150000 }
  requests:
    - GET /projects/demo%2Fapp/jobs/9001/artifacts
files_after: { artifacts.zip: 150000 }
