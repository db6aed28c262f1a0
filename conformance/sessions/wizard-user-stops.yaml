version: 1
title: A wizard that the user cancels or declines, in any phase, stops there
calls:
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: cancel-1
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], answer: cancel }
      - { result: error, says: Nothing was created }
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: cancel-2
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], answer: { title: Login fails, description: Since Monday } }
      - { progress: 1, total: 4, message: 'Collecting optional fields...' }
      - { ask: [labels, confidential], answer: cancel }
      - { result: error, says: Nothing was created }
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: cancel-3
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], answer: { title: Login fails, description: Since Monday } }
      - { progress: 1, total: 4, message: 'Collecting optional fields...' }
      - { ask: [labels, confidential], answer: { labels: bug, confidential: true } }
      - { progress: 2, total: 4, message: 'Confirming issue creation...' }
      - { ask: [confirmed], answer: cancel }
      - { result: error, says: Nothing was created }
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: decline-required
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], answer: decline }
      - { result: error, says: Nothing was created }
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: not-confirmed
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], answer: { title: Login fails, description: Since Monday } }
      - { progress: 1, total: 4, message: 'Collecting optional fields...' }
      - { ask: [labels, confidential], answer: { labels: bug, confidential: true } }
      - { progress: 2, total: 4, message: 'Confirming issue creation...' }
      - { ask: [confirmed], answer: { confirmed: false } }
      - { result: error, says: Nothing was created }
gitlab:
  requests: []
