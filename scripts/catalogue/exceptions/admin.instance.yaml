- reason: GitLab returns the whole list at once.
  findings: ['admin.{alert_metric_image,application}_list lacks {page,per_page}']
- reason: GitLab pages this list, but its description leaves the parameters out.
  findings: ['admin.{bulk_import_entity_failures,error_tracking_list} param {page,per_page}']
- reason: They travel in the multipart form, where the name is the file's own by default.
  findings:
    ['admin.{alert_metric_image_upload,secure_file_create} optional file', admin.secure_file_create optional name]
- reason: The reference gives it no kind.
  findings: [admin.application_renew_secret kind, 'admin.system_hook_{edit,set_url_variable,delete_url_variable} kind']
- reason: It cannot be undone or resumed.
  findings: ['admin.{bulk_import_cancel,db_migration_mark,import_cancel_github} kind']
- reason: The action makes it from url and access_token.
  findings: [admin.bulk_import_start optional configuration]
- reason: resource_type chooses among GitLab's routes below /users, /groups and /projects.
  findings: ['admin.custom_attr_* route']
- reason: The action adds it.
  findings:
    [admin.error_tracking_list field dsn, 'admin.system_hook_* field {events,custom_header_keys,url_variable_keys}']
- reason: The handler presents the same ProjectImportEntity as the other imports, though its description names another.
  findings: ['admin.import_bitbucket_server field import_{status,warning}']
- reason: The action sends a default.
  findings: [admin.plan_limits_change optional plan_name, admin.topic_create optional title]
