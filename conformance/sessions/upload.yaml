version: 1
title: An upload counts bytes in steps of a twentieth, then closes at the full size
files: { build.log: 1500000 }
calls:
  - action: project.upload
    params: { project_id: demo/app, file_path: '{dir}/build.log' }
    token: tool-call-123
    steps:
      - series:
          step: 75000
          size: 1500000
          total: 1500000
          message: Read {n} / {total} bytes, preparing the upload
          closing: Read {n} bytes, uploading to GitLab
      - { result: ok, data: { alt: build.log } }
gitlab:
  requests:
    - POST /projects/demo%2Fapp/uploads
