- reason: The reference's table has no kind for it. It is a GET.
  findings: [pipeline.resource_group_current_job kind]
- reason: Without it the call would change nothing. The reference requires it too.
  findings:
    - pipeline.resource_group_edit required process_mode
    - pipeline.schedule_edit_variable required value
- reason: GitLab wants the ref either in the path or as a parameter, and this route has none in its path.
  findings: [pipeline.trigger_run required ref]
- reason: The row is shared with pipeline.list, whose reply has it. Absent fields are left out.
  findings: [pipeline.schedule_list_triggered_pipelines field name]
