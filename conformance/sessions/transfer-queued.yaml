version: 1
title: A queued move counts its reads until it lands, or until a to-do says that it failed
concurrent: true
calls:
  - action: project.transfer
    params: { project_id: demo/app, namespace: platform }
    confirm: true
    token: move-3
    steps:
      - { progress: 1, message: 'Waiting for GitLab to move the project to platform' }
      - { progress: 2, message: 'Waiting for GitLab to move the project to platform' }
      - { result: ok, data: { path_with_namespace: platform/app } }
  - action: group.transfer
    params: { group_id: archive, parent_id: 20 }
    token: move-4
    steps:
      - { progress: 1, message: 'Waiting for GitLab to move the group' }
      - { progress: 2, message: 'Waiting for GitLab to move the group' }
      - { result: ok, data: { full_path: platform/archive } }
  - action: project.transfer
    params: { project_id: 2, namespace: demo }
    confirm: true
    token: move-5
    steps:
      - { progress: 1, message: 'Waiting for GitLab to move the project to demo' }
      - { result: error, says: could not move }
gitlab:
  settings: { transfer: queued, transfer_reads: 2 }
  replies:
    - request: GET /todos
      json:
        - { action_name: transfer_failed, target: { id: 2 }, body: demo, created_at: '2999-01-01T00:00:00Z' }
  requests:
    - any_order:
        - PUT /projects/demo%2Fapp/transfer
        - PUT /projects/2/transfer
        - POST /groups/archive/transfer
        - { request: GET /projects/1, times: 2 }
        - GET /projects/2
        - { request: GET /groups/22, times: 2 }
        - { request: GET /todos, query: { action: transfer_failed }, times: 3 }
