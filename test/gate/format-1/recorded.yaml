version: 1
title: "Recorded: gitlab_execute_action"
client:
  elicitation: false
calls:
  - action: job.wait
    params:
      project_id: demo/app
      job_id: 9004
    token: 1
    steps:
      - { progress: 1, message: "Polling job #9004 (attempt 1, status check)..." }
      - { result: ok }
  - action: pipeline.wait
    params:
      project_id: demo/app
      pipeline_id: 41558
    token: 2
    steps:
      - { progress: 1, message: "Polling pipeline #41558 (attempt 1, status check)..." }
      - { held: request-2 }
      - cancel
      - { aborted: request-2 }
gitlab:
  replies:
    - request: GET /projects/demo%2Fapp/jobs/9004
      times: 1
      status: 200
      json:
        id: 9004
        status: manual
        ref: main
        tag: false
        user:
          id: 1
          username: demo
          name: Demo User
          state: active
          locked: false
          avatar_url: null
          web_url: http://127.0.0.1:42547/demo
        created_at: 2026-03-02T09:15:00.000Z
        started_at: null
        finished_at: null
        duration: null
        name: deploy
        stage: deploy
        allow_failure: false
        commit:
          id: b28b7af69320201d1cf206ebf28373980add1451
          short_id: b28b7af6
          created_at: 2026-03-02T09:15:00.000Z
          parent_ids:
            - ce6295523fec00e4c819cc1c9870dcd9d7a07c1e
          title: Update main
          message: |
            Update main

            Bring the code and its tests up to date.
          author_name: Demo User
          author_email: demo@example.com
          authored_date: 2026-03-02T09:15:00.000Z
          committer_name: Demo User
          committer_email: demo@example.com
          committed_date: 2026-03-02T09:15:00.000Z
          trailers: {}
          extended_trailers: {}
          web_url: http://127.0.0.1:42547/demo/app/-/commit/b28b7af69320201d1cf206ebf28373980add1451
        pipeline:
          id: 41557
          project_id: 1
          ref: main
          sha: b28b7af69320201d1cf206ebf28373980add1451
          status: pending
        web_url: http://127.0.0.1:42547/demo/app/-/jobs/9004
  holds:
    request-2:
      request: GET /projects/demo%2Fapp/pipelines/41558
      skip: 0
  requests:
    - request: GET /projects/demo%2Fapp/jobs/9004
    - request: GET /projects/demo%2Fapp/pipelines/41558
      aborted: true
