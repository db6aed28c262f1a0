version: 1
title: A release is one series across its files and SHA256SUMS, and is created last
files: { dist/a.bin: 100000, dist/b.bin: 50000 }
calls:
  - action: release.publish
    params:
      project_id: demo/app
      tag_name: v2.0.0
      ref: main
      directory_path: '{dir}/dist'
    token: rel-1
    steps:
      - series:
          step: 65536
          size: 150144
          total: 150144
          message: Read {n} / {total} bytes, preparing the upload
          closing: Published 3 of 3 files
      - { result: ok, data: { total_files: 3, total_bytes: 150144 } }
gitlab:
  ignore: [GET /*]
  requests:
    - { request: POST /projects/demo%2Fapp/repository/tags, body: { tag_name: v2.0.0, ref: main } }
    - { request: PUT /projects/demo%2Fapp/packages/generic/app/v2.0.0/a.bin, size: 100000 }
    - { request: PUT /projects/demo%2Fapp/packages/generic/app/v2.0.0/b.bin, size: 50000 }
    - { request: PUT /projects/demo%2Fapp/packages/generic/app/v2.0.0/SHA256SUMS, size: 144 }
    - request: POST /projects/demo%2Fapp/releases
      body: { assets: { links: [{ name: a.bin }, { name: b.bin }, { name: SHA256SUMS }] } }
