version: 2
title: Cancelled release notes drop the look-up under way, and send no closing frame
calls:
  - action: release.notes
    params: { project_id: 30, from: v2.3.0 }
    token: release-notes-1
    steps:
      - { progress: 1, message: 'Listing the commits and merge requests' }
      - { progress: 2, total: 3, message: Read 0 of 1 commits }
      - { held: last }
      - cancel
      - { aborted: last }
      - { watch_seconds: 0.5 } # Reads that were already on their way arrive in this session, not the next.
      - { result: none }
gitlab:
  holds:
    last: { request: GET /projects/30/repository/commits/:sha/merge_requests }
