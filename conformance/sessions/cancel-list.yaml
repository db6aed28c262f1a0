version: 2
title: A list that follows pages counts its rows, and a cancel drops the page that it is reading
calls:
  - action: branch.list
    params: { project_id: demo/app, per_page: 20, max_rows: 100 }
    token: rows-1
    steps:
      - { progress: 20, total: 45, message: Read 20 of 45 rows }
      - { progress: 40, total: 45, message: Read 40 of 45 rows }
      - { held: last }
      - cancel
      - { aborted: last }
      - { result: none }
gitlab:
  holds:
    last: { request: GET /projects/demo%2Fapp/repository/branches, skip: 2 }
