version: 2
title: An edit cancelled while it reads writes nothing; the next call commits
calls:
  - action: repository.edit
    params: &edit
      project_id: demo/app
      branch: main
      commit_message: Retry five times
      edits: [{ file_path: config.yml, old_text: 'retries: 3', new_text: 'retries: 5' }]
    token: edit-1
    steps:
      - { progress: 0, total: 2, message: Read 0 of 1 files }
      - { held: read }
      - cancel
      - { aborted: read }
      - { result: none }
  - action: repository.edit
    params: *edit
    token: edit-2
    steps:
      - { progress: 0, total: 2, message: Read 0 of 1 files }
      - { progress: 1, total: 2, message: Read 1 of 1 files }
      - { progress: 2, total: 2, message: Committed }
      - { result: ok, data: { diff: "updated config.yml\n@@ line 1\n-retries: 3\n+retries: 5" } }
gitlab:
  replies:
    - request: GET /projects/demo%2Fapp/repository/files/config.yml/raw
      headers: { x-gitlab-last-commit-id: a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1 }
      text: "retries: 3\n"
    - request: POST /projects/demo%2Fapp/repository/commits
      status: 201
      json: { id: b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2, title: Retry five times }
  holds:
    read: { request: GET /projects/demo%2Fapp/repository/files/config.yml/raw }
  requests:
    - { request: GET /projects/demo%2Fapp/repository/files/config.yml/raw, aborted: true }
    - GET /projects/demo%2Fapp/repository/files/config.yml/raw
    - POST /projects/demo%2Fapp/repository/commits
