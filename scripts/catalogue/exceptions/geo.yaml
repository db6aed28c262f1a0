- reason: The action adds it.
  findings: ['geo.{get,list}_status field failures']
