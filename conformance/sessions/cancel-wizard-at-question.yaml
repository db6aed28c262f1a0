version: 2
title: A call cancelled while any of its forms is open stops there, though the answer comes late
calls:
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: phase-1
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], cancel_call: true, answer: { title: Late } }
      - { result: none }
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: phase-2
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], answer: { title: Login fails, description: Since Monday } }
      - { progress: 1, total: 4, message: 'Collecting optional fields...' }
      - { ask: [labels, confidential], cancel_call: true, answer: { labels: late } }
      - { result: none }
  - action: interactive.issue_create
    params: { project_id: demo/app }
    token: phase-3
    steps:
      - { progress: 0, total: 4, message: 'Collecting issue details...' }
      - { ask: [title, description], answer: { title: Login fails, description: Since Monday } }
      - { progress: 1, total: 4, message: 'Collecting optional fields...' }
      - { ask: [labels, confidential], answer: { labels: bug, confidential: true } }
      - { progress: 2, total: 4, message: 'Confirming issue creation...' }
      - { ask: [confirmed], cancel_call: true, answer: { confirmed: true } }
      - { watch_seconds: 0.1 }
      - { result: none }
gitlab:
  requests: []
