version: 1
title: A wizard without a token asks the same questions and sends no frames
calls:
  - action: interactive.issue_create
    params: { project_id: demo/app }
    steps:
      - { ask: [title, description], answer: { title: Login fails, description: Since Monday } }
      - { ask: [labels, confidential], answer: { labels: bug, confidential: true } }
      - { ask: [confirmed], says: 'Create issue in project demo/app?', answer: { confirmed: true } }
      - { result: ok, data: { iid: 1, title: Login fails } }
gitlab:
  requests:
    - POST /projects/demo%2Fapp/issues
