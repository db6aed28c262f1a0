$schema: session.schema.json
version: 1
title: Every key of format version 1
only: { modes: [stdio, sse-stateless, sse-sessions, json-stateless, json-sessions], eras: [2025, 2026], surfaces: [dynamic, meta, individual], because: it names them all }
client: { elicitation: true, get_stream: false }
files: { a.txt: text, dist/b.bin: 100 }
concurrent: true
calls:
  - action: package.publish
    params: { file_path: '{dir}/dist/b.bin' }
    confirm: true
    tools: { meta: gitlab_package, individual: gitlab_package_publish }
    token: one
    id: 0
    steps:
      - { progress: 0.5, total: 100, message: { matches: ^Read } }
      - series: { step: 10, size: 100, total: 100, message: 'Read {n} / {total}', closing: Done }
      - { ask: [title], says: Title, answer: { title: A } }
      - { ask: [labels], answer: decline }
      - { ask: [labels], answer: cancel }
      - { held: upload }
      - { release: upload }
      - { result: ok, says: Published, lacks: secret, data: { size: 100 } }
  - tool: work
    arguments: { url: '{gitlab}' }
    token: 0
    steps: [cancel, { aborted: upload }, { watch_seconds: 0.1 }, { result: rpc-error }]
  - tool: ask
    steps: [{ ask: [name], cancel_call: true }, { result: error }]
gitlab:
  settings: { transfer: queued, transfer_reads: 2 }
  replies:
    - { request: GET /projects/:id, status: 200, headers: { x-page: '1' }, json: { id: 1 }, times: 1, skip: 1 }
    - { request: GET /a, text: a }
    - { request: GET /b, html: b }
    - { request: GET /c, bytes: 10 }
    - { request: '* /d/*', reset: true }
  holds:
    upload: { request: PUT /e, skip: 1, after_bytes: 50 }
  requests:
    - GET /a
    - any_order:
        - { request: PUT /e, query: { a: b, 'c[]': [d] }, size: 100, aborted: true, times: 2 }
        - { request: POST /f, body: { a: 1 } }
  ignore: [GET /version]
files_after: { a.txt: 4 }
get_status: 405
log: { warning: 1 }
