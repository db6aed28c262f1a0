version: 2
title: A cancelled upload is aborted and sends no closing frame; steps are at most 1 MiB
# Far more than the sockets can buffer, so that the upload cannot finish behind the hold.
files: { app.bin: 268435456 }
calls:
  - action: package.publish
    params:
      project_id: demo/app
      package_name: app
      package_version: 1.0.0
      file_name: app.bin
      file_path: '{dir}/app.bin'
    token: pub-4
    steps:
      - series:
          step: 1048576
          size: 268435456
          total: 268435456
          message: Read {n} / {total} bytes, preparing the upload
      - { held: upload }
      - cancel
      - { release: upload } # GitLab sees the abort only once it reads on
      - { aborted: upload }
      - { result: none }
gitlab:
  holds:
    upload: { request: PUT /projects/demo%2Fapp/packages/generic/app/1.0.0/app.bin, after_bytes: 1100000 }
  requests:
    - { request: PUT /projects/demo%2Fapp/packages/generic/app/1.0.0/app.bin, aborted: true }
