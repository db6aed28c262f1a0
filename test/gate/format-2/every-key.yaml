version: 2
title: Every key that format version 2 adds
client: { roots: ['file:///work'] }
calls:
  - tool: work
    arguments: { url: '{ORDERS_URL}' }
    token: one
    steps:
      - task
      - frames: { at_least: 0, at_most: 9, total: 4, message: { matches: ^Step } }
      - { held: order }
      - cancel
      - { aborted: order }
      - { result: none }
upstreams:
  ORDERS_URL:
    replies:
      - { request: GET /orders/:id, json: { id: 1 } }
    holds:
      order: { request: GET /orders/2 }
    requests:
      - GET /orders/1
      - { request: GET /orders/2, aborted: true }
    ignore: [GET /health]
