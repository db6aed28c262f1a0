version: 2
title: A cancelled review publishes nothing; the next call writes only what is missing
calls:
  - action: mr_review.submit
    tools: { individual: gitlab_mr_review_submit }
    params: &review
      project_id: 2
      merge_request_iid: 1
      head_sha: c3499c27
      comments:
        - { file: src/transport.ts, line: 2, body: Is five seconds enough? }
      summary: One question.
      approve: true
    token: review-2
    steps:
      - { progress: 1, message: 'Checking the review of merge request !1' }
      - { progress: 2, total: 6, message: Checked the review }
      - { progress: 3, total: 6, message: Drafted 1 of 1 }
      - { held: check }
      - cancel
      - { aborted: check }
      - { result: none }
  - action: mr_review.submit
    tools: { individual: gitlab_mr_review_submit }
    params: *review
    token: review-3
    steps:
      - { progress: 1, message: 'Checking the review of merge request !1' }
      - { progress: 2, total: 6, message: Checked the review }
      - { progress: 3, total: 6, message: Drafted 1 of 1 }
      - { progress: 4, total: 6, message: Published 1 of 1 }
      - { progress: 5, total: 6, message: Posted the summary }
      - { progress: 6, total: 6, message: Approved }
      - { result: ok, data: { published: 2, approved: true } }
gitlab:
  holds:
    check: { request: GET /projects/2/merge_requests/1/draft_notes, skip: 1 }
  ignore: [GET /*]
  requests:
    - { request: POST /projects/2/merge_requests/1/draft_notes, body: { note: Is five seconds enough? } }
    - POST /projects/2/merge_requests/1/draft_notes/bulk_publish
    - { request: POST /projects/2/merge_requests/1/notes, body: { body: One question. } }
    - POST /projects/2/merge_requests/1/approve
