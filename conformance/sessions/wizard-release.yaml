version: 1
title: The release wizard has four phases, and an optional one may be declined
calls:
  - action: interactive.release_create
    params: { project_id: demo/app }
    token: wiz-3
    steps:
      - { progress: 0, total: 4, message: 'Collecting release details...' }
      - { ask: [tag_name, name], answer: { tag_name: v1.1.0, name: Spring } }
      - { progress: 1, total: 4, message: 'Collecting release description...' }
      - { ask: [description], answer: decline }
      - { progress: 2, total: 4, message: 'Confirming release creation...' }
      - { ask: [confirmed], says: 'Create release in project demo/app?', answer: { confirmed: true } }
      - { progress: 3, total: 4, message: 'Creating release...' }
      - { progress: 4, total: 4, message: 'Release created' }
      - { result: ok, data: { tag_name: v1.1.0 } }
gitlab:
  requests:
    - { request: POST /projects/demo%2Fapp/releases, body: { tag_name: v1.1.0, name: Spring } }
