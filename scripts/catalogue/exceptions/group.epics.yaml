- reason: GitLab's resolver of a work item's threads reads only `first` and `after`, so it cannot page backwards.
  findings: ['group.epic_{discussion,note}_list lacks {before,last}']
