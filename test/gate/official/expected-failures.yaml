# Scenarios of the official suite that do not pass, and why. One that starts to pass fails the run until it is removed.
server:
  # These need stored sessions. They run again with those, and pass.
  - resources-subscribe
  - resources-unsubscribe
  # It logs to stderr, not to the client.
  - logging-set-level
  - tools-call-with-logging
  # It never asks the client's model for anything.
  - tools-call-sampling
  # Its schemas leave out $schema, $defs and $ref on purpose: some clients reject every tool over them.
  - json-schema-2020-12
  # It keeps no event store, so a dropped stream cannot be resumed. The suite counts that as a warning.
  - server-sse-polling
