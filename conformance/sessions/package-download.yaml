version: 1
title: A download counts bytes with no total
calls:
  - action: package.download
    params:
      project_id: demo/app
      package_name: app
      package_version: 1.0.0
      file_name: app.bin
      output_path: '{dir}/app.bin'
    token: get-1
    steps:
      - series:
          step: 65536
          size: 300000
          message: Downloaded {n} bytes
          closing: Downloaded {n} bytes
      - { result: ok, data: { size: 300000 } }
gitlab:
  replies:
    - request: GET /projects/demo%2Fapp/packages/generic/app/1.0.0/app.bin
      headers: { x-checksum-sha256: 886715e4051e827f4fe215df3053af3f85ad0d352db2c829c7487af6d78efe30 }
      bytes: 300000
  requests:
    - GET /projects/demo%2Fapp/packages/generic/app/1.0.0/app.bin
files_after: { app.bin: 300000 }
