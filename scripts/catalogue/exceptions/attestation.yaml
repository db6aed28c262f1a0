- reason: GitLab pages this list, but its description leaves the parameters out.
  findings: ['attestation.list param {page,per_page}']
