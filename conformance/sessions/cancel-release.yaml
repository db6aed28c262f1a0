version: 2
title: A release cancelled at its last request sends no closing frame; the next call finds it done
files: { dist/a.bin: 100000 }
calls:
  - action: release.publish
    params: &release
      project_id: demo/app
      tag_name: v2.0.0
      ref: main
      directory_path: '{dir}/dist'
    token: rel-4
    steps:
      - { progress: 65536, total: 100072, message: 'Read 65536 / 100072 bytes, preparing the upload' }
      - { held: create }
      - cancel
      # Behind a balancer, the cancel may first have to reach the call's replica.
      - { watch_seconds: 1 }
      - { result: none }
      - { release: create }
  - action: release.publish
    params: *release
    token: rel-5
    steps:
      - { progress: 0, total: 0, message: Published 2 of 2 files }
      - { result: ok, data: { this_call: { uploaded_files: 0, created_release: false } } }
gitlab:
  holds:
    create: { request: POST /projects/demo%2Fapp/releases }
  ignore: [GET /*]
  requests:
    - POST /projects/demo%2Fapp/repository/tags
    - PUT /projects/demo%2Fapp/packages/generic/app/v2.0.0/a.bin
    - PUT /projects/demo%2Fapp/packages/generic/app/v2.0.0/SHA256SUMS
    - POST /projects/demo%2Fapp/releases
