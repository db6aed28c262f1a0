version: 1
title: Publishing with a link counts the bytes once
files: { app.bin: 200000 }
calls:
  - action: package.publish_and_link
    params:
      project_id: demo/app
      package_name: app
      package_version: 1.0.0
      file_name: app.bin
      file_path: '{dir}/app.bin'
      tag_name: v1.0.0
    token: pub-2
    steps:
      - series:
          step: 65536
          size: 200000
          total: 200000
          message: Read {n} / {total} bytes, preparing the upload
          closing: Read {n} bytes, uploading to GitLab
      - { result: ok, data: { release_link: { name: app.bin } } }
gitlab:
  ignore: [GET /*]
  requests:
    - { request: PUT /projects/demo%2Fapp/packages/generic/app/1.0.0/app.bin, size: 200000 }
    - { request: POST /projects/demo%2Fapp/releases/v1.0.0/assets/links, body: { name: app.bin } }
