- reason: The body is all that this action can change.
  findings: [mr_review.note_update required body]
