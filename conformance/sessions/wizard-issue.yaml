version: 1
title: The issue wizard sends its five frames
calls:
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: wiz-1
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], answer: { title: Login fails, description: Since Monday } }
      - { progress: 1, total: 4, message: 'Collecting optional fields...' }
      - { ask: [labels, confidential], answer: { labels: bug, confidential: true } }
      - { progress: 2, total: 4, message: 'Confirming issue creation...' }
      - { ask: [confirmed], says: 'Create issue in project demo/app?', answer: { confirmed: true } }
      - { progress: 3, total: 4, message: 'Creating issue...' }
      - { progress: 4, total: 4, message: 'Issue created' }
      - { result: ok, data: { iid: 1, title: Login fails } }
gitlab:
  requests:
    - request: POST /projects/demo%2Fapp/issues
      body: { title: Login fails, description: Since Monday, confidential: true }
