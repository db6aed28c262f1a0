version: 1
title: A failed release sends no closing frame; the next call counts and sends only what is missing
files: { dist/a.bin: 100000, dist/b.bin: 20000 }
calls:
  - action: release.publish
    params: &release
      project_id: demo/app
      tag_name: v2.0.0
      ref: main
      directory_path: '{dir}/dist'
    token: rel-2
    steps:
      - { progress: 65536, total: 120144, message: 'Read 65536 / 120144 bytes, preparing the upload' }
      - { result: error, says: call release.publish again }
  - action: release.publish
    params: *release
    token: rel-3
    steps:
      - { progress: 20144, total: 20144, message: Published 3 of 3 files }
      - { result: ok, data: { this_call: { created_tag: false, uploaded_files: 2, created_release: true } } }
gitlab:
  replies:
    - { request: PUT /projects/demo%2Fapp/packages/generic/app/v2.0.0/b.bin, status: 500, times: 1 }
  ignore: [GET /*]
  requests:
    - POST /projects/demo%2Fapp/repository/tags
    - PUT /projects/demo%2Fapp/packages/generic/app/v2.0.0/a.bin
    - { request: PUT /projects/demo%2Fapp/packages/generic/app/v2.0.0/b.bin, times: 2 }
    - PUT /projects/demo%2Fapp/packages/generic/app/v2.0.0/SHA256SUMS
    - POST /projects/demo%2Fapp/releases
