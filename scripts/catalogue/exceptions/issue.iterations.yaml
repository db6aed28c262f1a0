- reason: GitLab takes an array; its description names only the element's type.
  findings: ['issue.iteration_list_* type in']
