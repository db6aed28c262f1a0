version: 2
title: A cancelled download stops counting and leaves no partial file
calls:
  - action: package.download
    params:
      project_id: demo/app
      package_name: app
      package_version: 1.0.0
      file_name: app.bin
      output_path: '{dir}/app.bin'
    token: get-2
    steps:
      - { progress: 65536, message: 'Downloaded 65536 bytes' }
      - { progress: 131072, message: 'Downloaded 131072 bytes' }
      - { held: download }
      - cancel
      - { aborted: download }
      - { result: none }
gitlab:
  replies:
    - { request: GET /projects/demo%2Fapp/packages/generic/app/1.0.0/app.bin, bytes: 300000 }
  holds:
    download: { request: GET /projects/demo%2Fapp/packages/generic/app/1.0.0/app.bin, after_bytes: 150000 }
  requests:
    - { request: GET /projects/demo%2Fapp/packages/generic/app/1.0.0/app.bin, aborted: true }
files_after: {}
