- reason: GitLab's documentation requires it, and so does the reference.
  findings: [repository.changelog_add required version, repository.commit_create required actions]
- reason: GitLab adds stats to each commit with with_stats, which no example shows.
  findings:
    - repository.commit_list field stats.additions
    - repository.commit_list field stats.deletions
    - repository.file_history field stats.additions
    - repository.file_history field stats.deletions
- reason: Left out, it is sent as HEAD, which GitLab reads as the default branch.
  findings:
    - repository.file_blame optional ref
    - repository.file_metadata optional ref
    - repository.file_raw_metadata optional ref
- reason: The action works these out from the reply.
  findings: [repository.file_blame field start_line, repository.file_blame field title]
- reason: The reference gives two ids one tool. Here each id has its own, and gitlab_commit_list takes the same input.
  findings: [repository.file_history tool]
- reason: GitLab's documentation takes an array (refs[]).
  findings: [repository.merge_base type refs]
- reason: offset is this route's default, so it is not sent.
  findings: [repository.tree enum pagination]
- reason: The position is shared with merge requests. On a commit, line_range is sent only if the caller writes it there.
  findings: ['repository.commit_discussion_create param position?line_range?']
- reason: The body is all that this action can change.
  findings: [repository.commit_discussion_update_note required body]
- reason: It can write to the server's disk, so it must not pass for a read.
  findings: [repository.archive kind]
