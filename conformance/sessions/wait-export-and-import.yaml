version: 2
title: The waits for an export and an import count their polls until GitLab has finished
concurrent: true
calls:
  - action: project.export_wait
    params: { project_id: 1, interval_seconds: 1 }
    token: export-1
    steps:
      - { progress: 1, message: 'Polling the export of 1 (attempt 1, status check)...' }
      - { progress: 2, message: 'Polling the export of 1 (attempt 2, status check)...' }
      - { result: ok, data: { export_status: finished, poll_count: 2 } }
  - action: project.import_wait
    params: { project_id: 2, interval_seconds: 1 }
    token: import-1
    steps:
      - { progress: 1, message: 'Polling the import of 2 (attempt 1, status check)...' }
      - { progress: 2, message: 'Polling the import of 2 (attempt 2, status check)...' }
      - { result: error, says: The import failed }
  - action: group.group_relations_wait
    params: { group_id: 3, interval_seconds: 1 }
    token: relations-1
    steps:
      - { progress: 1, message: 'Polling the relations export of 3 (attempt 1, status check)...' }
      - { progress: 2, message: 'Polling the relations export of 3 (attempt 2, status check)...' }
      - { result: ok, data: { finished: [labels] } }
gitlab:
  replies:
    - { request: GET /groups/3/export_relations/status, json: [{ relation: labels, status: 0 }], times: 1 }
    - { request: GET /groups/3/export_relations/status, json: [{ relation: labels, status: 1 }] }
    # A new export does not show until a worker has taken it.
    - { request: GET /projects/1/export, json: { id: 1, export_status: none }, times: 1 }
    - { request: GET /projects/1/export, json: { id: 1, export_status: finished } }
    - { request: GET /projects/2/import, json: { id: 2, import_status: started }, times: 1 }
    - { request: GET /projects/2/import, json: { id: 2, import_status: failed, import_error: Bad archive } }
  requests:
    - any_order:
        - { request: GET /projects/1/export, times: 2 }
        - { request: GET /projects/2/import, times: 2 }
        - { request: GET /groups/3/export_relations/status, times: 2 }
