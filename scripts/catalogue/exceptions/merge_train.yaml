- reason: The train merges it, which cannot be undone.
  findings: [merge_train.add kind]
