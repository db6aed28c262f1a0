- reason: The body is all that this action can change.
  findings: [mr_review.note_update required body]
- reason: A suggestion alone also makes the note's text.
  findings: [mr_review.draft_note_create optional note]
- reason: With all, the ids are read from the merge request's threads.
  findings: [mr_review.suggestion_apply optional ids]
