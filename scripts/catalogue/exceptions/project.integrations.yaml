- reason: GitLab has one such route for each integration.
  findings: ['project.integration_set{,_group} route']
- reason: The action derives it from the *_events flags that are on.
  findings: ['project.integration_* field events']
- reason: GitLab's source answers with the whole integration. Its description names the short form.
  findings: ['project.integration_set_* field properties']
- reason: The reference takes it. GitLab turns the integration on in any case, so false is refused.
  findings: [project.integration_set_jira param active]
- reason: The reference's table gives no kind.
  findings: ['project.integration_{set,*_group,*_group_datadog} kind']
