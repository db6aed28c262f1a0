- reason: A search needs its words; user.namespace_list is the action without them.
  findings: [user.namespace_search required search]
