version: 1
title: Publishing counts bytes, in steps of at least 64 KiB
files: { app.bin: 262144 }
calls:
  - action: package.publish
    params:
      project_id: demo/app
      package_name: app
      package_version: 1.0.0
      file_name: app.bin
      file_path: '{dir}/app.bin'
    token: pub-1
    steps:
      - series:
          step: 65536
          size: 262144
          total: 262144
          message: Read {n} / {total} bytes, preparing the upload
          closing: Read {n} bytes, uploading to GitLab
      - { result: ok, data: { size: 262144 } }
gitlab:
  requests:
    - { request: PUT /projects/demo%2Fapp/packages/generic/app/1.0.0/app.bin, size: 262144 }
