- reason: A body is all that an edit can change.
  findings: ['snippet.{discussion_update_note,note_update} required body']
