version: 1
title: A review is checked, drafted, published at once and approved
calls:
  - action: mr_review.submit
    tools: { individual: gitlab_mr_review_submit }
    params:
      project_id: 2
      merge_request_iid: 1
      head_sha: c3499c27
      comments:
        - { file: src/transport.ts, line: 2, body: Is five seconds enough? }
      summary: One question.
      approve: true
    token: review-1
    steps:
      - { progress: 1, message: 'Checking the review of merge request !1' }
      - { progress: 2, total: 6, message: Checked the review }
      - { progress: 3, total: 6, message: Drafted 1 of 1 }
      - { progress: 4, total: 6, message: Published 1 of 1 }
      - { progress: 5, total: 6, message: Posted the summary }
      - { progress: 6, total: 6, message: Approved }
      - { result: ok, data: { published: 2, approved: true } }
gitlab:
  ignore: [GET /*]
  requests:
    - request: POST /projects/2/merge_requests/1/draft_notes
      body: { position: { old_path: src/http.ts, new_path: src/transport.ts, new_line: 2 } }
    - POST /projects/2/merge_requests/1/draft_notes/bulk_publish
    - { request: POST /projects/2/merge_requests/1/notes, body: { body: One question. } }
    - { request: POST /projects/2/merge_requests/1/approve, body: { sha: c3499c2729730a7f807efb8676a92dcb6f8a3f8f } }
