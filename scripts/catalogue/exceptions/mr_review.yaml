- reason: The body is all that this action can change.
  findings: [mr_review.note_update required body]
- reason: A suggestion alone also makes the note's text.
  findings: [mr_review.draft_note_create optional note]
