version: 2
title: A cancelled wait for an export or an import aborts its poll, and polls no more
concurrent: true
calls:
  - action: project.export_wait
    params: { project_id: 1, interval_seconds: 1 }
    token: export-2
    steps:
      - { progress: 1, message: 'Polling the export of 1 (attempt 1, status check)...' }
      - { held: export }
      - cancel
      - { aborted: export }
      - { watch_seconds: 1.2 } # past the time of the next poll
      - { result: none }
  - action: project.import_wait
    params: { project_id: 2, interval_seconds: 1 }
    token: import-2
    steps:
      - { progress: 1, message: 'Polling the import of 2 (attempt 1, status check)...' }
      - { held: import }
      - cancel
      - { aborted: import }
      - { watch_seconds: 1.2 }
      - { result: none }
  - action: group.group_relations_wait
    params: { group_id: 3, interval_seconds: 1 }
    token: relations-2
    steps:
      - { progress: 1, message: 'Polling the relations export of 3 (attempt 1, status check)...' }
      - { held: relations }
      - cancel
      - { aborted: relations }
      - { watch_seconds: 1.2 }
      - { result: none }
gitlab:
  replies:
    - { request: GET /groups/3/export_relations/status, json: [] }
    - { request: GET /projects/1/export, json: { id: 1, export_status: started } }
    - { request: GET /projects/2/import, json: { id: 2, import_status: started } }
  holds:
    relations: { request: GET /groups/3/export_relations/status }
    export: { request: GET /projects/1/export }
    import: { request: GET /projects/2/import }
  requests:
    - any_order:
        - { request: GET /projects/1/export, aborted: true }
        - { request: GET /projects/2/import, aborted: true }
        - { request: GET /groups/3/export_relations/status, aborted: true }
