- reason: A search needs its words; user.namespace_list is the action without them.
  findings: [user.namespace_search required search]
- reason: The API has no way to make the to-dos pending again.
  findings: [user.todo_mark_all_done kind]
