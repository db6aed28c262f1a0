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
      - { progress: 2, total: 7, message: Checked the review }
      - { progress: 3, total: 7, message: Drafted 1 of 2 }
      - { held: summary }
      - cancel
      - { aborted: summary }
      - { result: none }
  - action: mr_review.submit
    tools: { individual: gitlab_mr_review_submit }
    params: *review
    token: review-3
    steps:
      - { progress: 1, message: 'Checking the review of merge request !1' }
      - { progress: 2, total: 7, message: Checked the review }
      - { progress: 3, total: 7, message: Drafted 1 of 2 }
      - { progress: 4, total: 7, message: Drafted 2 of 2 }
      - { progress: 6, total: 7, message: Published 2 of 2 }
      - { progress: 7, total: 7, message: Approved }
      - { result: ok, data: { published: 2, approved: true } }
gitlab:
  holds:
    summary: { request: POST /projects/2/merge_requests/1/draft_notes, skip: 1 }
  ignore: [GET /*]
  requests:
    - { request: POST /projects/2/merge_requests/1/draft_notes, body: { note: Is five seconds enough? } }
    - { request: POST /projects/2/merge_requests/1/draft_notes, aborted: true }
    - { request: POST /projects/2/merge_requests/1/draft_notes, body: { note: One question. } }
    - POST /projects/2/merge_requests/1/draft_notes/bulk_publish
    - POST /projects/2/merge_requests/1/approve
