version: 1
title: The project wizard has four phases
calls:
  - action: interactive.project_create
    token: wiz-4
    steps:
      - { progress: 0, total: 4, message: 'Collecting project details...' }
      - { ask: [name, description], answer: { name: site } }
      - { progress: 1, total: 4, message: 'Collecting project settings...' }
      - { ask: [visibility, initialize_with_readme, default_branch], answer: { visibility: private } }
      - { progress: 2, total: 4, message: 'Confirming project creation...' }
      - { ask: [confirmed], says: 'Create new GitLab project?', answer: { confirmed: true } }
      - { progress: 3, total: 4, message: 'Creating project...' }
      - { progress: 4, total: 4, message: 'Project created' }
      - { result: ok, data: { path_with_namespace: demo/site } }
gitlab:
  requests:
    - { request: POST /projects, body: { name: site, visibility: private } }
