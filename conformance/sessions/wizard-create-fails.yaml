version: 1
title: A failing create sends no final frame, is not sent again, and keeps the token out of the error
calls:
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: opaque-7f3a
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], answer: { title: Login fails, description: Since Monday } }
      - { progress: 1, total: 4, message: 'Collecting optional fields...' }
      - { ask: [labels, confidential], answer: { labels: bug, confidential: true } }
      - { progress: 2, total: 4, message: 'Confirming issue creation...' }
      - { ask: [confirmed], says: 'Create issue in project demo/app?', answer: { confirmed: true } }
      - { progress: 3, total: 4, message: 'Creating issue...' }
      - { result: error, says: '500', lacks: opaque-7f3a }
gitlab:
  replies:
    - { request: POST /projects/demo%2Fapp/issues, status: 500, json: { message: 500 Internal Server Error } }
  requests:
    - POST /projects/demo%2Fapp/issues
