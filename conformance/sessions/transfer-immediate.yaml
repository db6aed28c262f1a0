version: 1
title: A move that has landed at once reports nothing
calls:
  - action: project.transfer
    params: { project_id: demo/app, namespace: platform }
    confirm: true
    token: move-1
    steps:
      - { result: ok, data: { path_with_namespace: platform/app } }
  - action: group.transfer
    params: { group_id: archive, parent_id: 20 }
    token: move-2
    steps:
      - { result: ok, data: { full_path: platform/archive } }
gitlab:
  requests:
    - { request: PUT /projects/demo%2Fapp/transfer, body: { namespace: platform } }
    - { request: POST /groups/archive/transfer, body: { group_id: 20 } }
