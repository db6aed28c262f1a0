version: 1
title: The merge request wizard has five phases
calls:
  - action: interactive.mr_create
    params: { project_id: demo/app }
    token: wiz-2
    steps:
      - { progress: 0, total: 5, message: 'Collecting branch information...' }
      - { ask: [source_branch, target_branch], answer: { source_branch: develop, target_branch: main } }
      - { progress: 1, total: 5, message: 'Collecting MR details...' }
      - { ask: [title, description], answer: { title: Fix login } }
      - { progress: 2, total: 5, message: 'Collecting optional fields...' }
      - { ask: [labels, remove_source_branch, squash], answer: { squash: true } }
      - { progress: 3, total: 5, message: 'Confirming MR creation...' }
      - { ask: [confirmed], says: 'Create merge request in project demo/app?', answer: { confirmed: true } }
      - { progress: 4, total: 5, message: 'Creating merge request...' }
      - { progress: 5, total: 5, message: 'Merge request created' }
      - { result: ok, data: { iid: 1, title: Fix login } }
gitlab:
  requests:
    - request: POST /projects/demo%2Fapp/merge_requests
      body: { source_branch: develop, target_branch: main, title: Fix login, squash: true }
