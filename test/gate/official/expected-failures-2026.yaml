# What the 0.2 pre-release of the official suite does not pass, and why: a scenario, or one check of it.
# One that starts to pass fails the run until it is removed.
server:
  # The server never asks for the client's model or its roots, and these need a tool that does.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-multiple-input-requests
  - input-required-result-capability-check
  # The suite sends an answer without the signed state. The server asks again, so that nobody confirms what was never
  # shown. The suite counts that as a warning.
  - input-required-result-ignore-extra-params:sep-2322-ignore-unexpected-params
  # No tool has its arguments repeated in headers (x-mcp-header).
  - http-custom-header-server-validation
  # Its schemas leave out $schema, $defs and $ref on purpose: some clients reject every tool over them.
  - json-schema-2020-12
  # It keeps no event store, so a dropped stream cannot be resumed.
  - server-sse-polling

  # A task is a wait that keeps no state, so it neither asks questions nor remembers earlier answers.
  - tasks-mrtr-input
  - tasks-mrtr-composition
  # This check, too, starts with a task that asks.
  - tasks-dispatch-and-envelope:tasks-result-type-complete-on-non-task-responses
  # A tool that throws gives a tool's error, with the cause masked, so it cannot make its task fail with a JSON-RPC one.
  - tasks-lifecycle:sep-2663-tasks-get-status-failed
  # No tool requires tasks. A client without them gets the wait's result so far.
  - tasks-required-task-error
