- reason: The action makes the path from the name.
  findings: [group.create optional path]
- reason: Only projects prioritise labels. The view is shared with theirs, and absent fields are left out.
  findings: ['group.group_label_* lacks priority', 'group.group_label_* field {priority,is_project_label}']
- reason: GitLab takes an array of integers; its description names only the element's type.
  findings: [group.group_milestone_list type iids, group.issues type iids, group.list type skip_groups]
- reason: GitLab answers with the group, as it does for a read.
  findings: [group.restore reply]
- reason: A search needs its words; group.list is the action without them.
  findings: [group.search required search]
- reason: GitLab's route has no order to choose.
  findings: ['group.transfer_locations lacks {order_by,sort}']
- reason: Left out, the member's current role is read and sent.
  findings: [group.group_member_edit optional access_level]
- reason: It has the effect of project.transfer, which needs confirmation.
  findings: [group.transfer_project kind]
- reason: GitLab takes an array of integers; its description names only the element's type.
  findings: ['group.issues type not[iids]', group.members type user_ids]
