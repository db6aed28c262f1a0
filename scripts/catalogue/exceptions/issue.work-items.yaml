- reason: The reference's table gives these no kind.
  findings: ['issue.work_item_{saved_view_*,type_list} kind']
