- reason: The details differ by the kind of event, and the examples show few kinds.
  findings: ['audit_event.list_* field details.{change,from,to,add,remove,as,with,custom_message}']
