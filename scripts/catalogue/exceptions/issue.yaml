- reason: GitLab's source pages these lists, but its description leaves the parameters out.
  findings: ['issue.{mrs_closing,mrs_related,participants} param {page,per_page}']
- reason: GitLab takes an array of integers (iids[]); its description names only the element's type.
  findings: ['issue.{list,statistics_get}* type iids']
- reason: The body is all that these actions can change.
  findings: ['issue.{note_update,discussion_update_note} required body']
- reason: GitLab takes an array of integers (not[iids][]); its description names only the element's type.
  findings: ['issue.{list,statistics_get}* type not[iids]']
- reason: The issue's own project is sent.
  findings: [issue.link_create optional target_project_id]
