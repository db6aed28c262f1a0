- reason: The handler pages this list, and leaves the parameters out of its description.
  findings: ['access.token_{project,group}_list param {page,per_page}']
- reason: A rotation ends the old token for good.
  findings: ['access.token_{personal,project,group}_rotate kind']
- reason: It always asks for confirmation, in words that say that the server loses its access.
  findings: [access.token_personal_revoke_self kind]
