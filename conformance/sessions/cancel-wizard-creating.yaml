version: 2
title: A wizard cancelled while GitLab has its request sends no final frame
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
      - { held: create }
      - cancel
      - { aborted: create }
      - { result: none }
gitlab:
  holds:
    create: { request: POST /projects/demo%2Fapp/issues }
  requests:
    - { request: POST /projects/demo%2Fapp/issues, aborted: true }
