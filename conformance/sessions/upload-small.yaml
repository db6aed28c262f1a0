version: 1
title: A small or empty file sends only the closing frame, which holds none of its content
files: { empty.txt: 0 }
calls:
  - action: project.upload
    params: { project_id: demo/app, filename: a.txt, content_base64: aGVsbG8= }
    token: small
    steps:
      - { progress: 5, total: 5, message: 'Read 5 bytes, uploading to GitLab' }
      - { result: ok }
  - action: project.upload
    params: { project_id: demo/app, file_path: '{dir}/empty.txt' }
    token: empty
    steps:
      - { progress: 0, total: 0, message: 'Read 0 bytes, uploading to GitLab' }
      - { result: ok }
gitlab:
  requests:
    - { request: POST /projects/demo%2Fapp/uploads, times: 2 }
