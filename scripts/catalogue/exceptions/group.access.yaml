- reason: GitLab answers with the group, and the action shows the new entry of its shared_with_groups.
  findings: ['group.{group_member_share,share_with_group} field *']
- reason: GitLab takes an array; its description names only the element's type.
  findings: ['{group.invited_groups,project.list_invited_groups} type relation', project.list_groups type skip_groups]
- reason: This is the action that goes by cn; group.ldap_link_delete takes a filter too.
  findings: [group.ldap_link_delete_for_provider required cn]
- reason: The reference's table gives no kind.
  findings:
    - 'group.{event_epic_label_*,group_billable_member*,ldap_sync,saml_users_list} kind'
    - 'group.service_account_{get,pat_rotate} kind'
    - 'project.{service_account_*,milestone_burndown} kind'
    - user.upload_avatar kind
- reason: GitLab's handlers page these lists and give these fields, as for groups; its description of the project routes lags.
  findings:
    - 'project.service_account_{list,pat_list} param {page,per_page}'
    - 'project.service_account_pat_{create,rotate} field description'
    - project.service_account_create field unconfirmed_email
