version: 1
title: A folder is one series across all its files
files: { dist/a.bin: 100000, dist/b.bin: 150000, dist/c.bin: 50000, dist/.env: SECRET=1 }
calls:
  - action: package.publish_directory
    params:
      project_id: demo/app
      package_name: app
      package_version: 1.0.0
      directory_path: '{dir}/dist'
    token: pub-3
    steps:
      - series:
          step: 65536
          size: 300000
          total: 300000
          message: Read {n} / {total} bytes, preparing the upload
          closing: Published 3 of 3 files
      - { result: ok, data: { total_files: 3, total_bytes: 300000 } }
gitlab:
  ignore: [GET /*]
  requests:
    - any_order:
        - { request: PUT /projects/demo%2Fapp/packages/generic/app/1.0.0/a.bin, size: 100000 }
        - { request: PUT /projects/demo%2Fapp/packages/generic/app/1.0.0/b.bin, size: 150000 }
        - { request: PUT /projects/demo%2Fapp/packages/generic/app/1.0.0/c.bin, size: 50000 }
