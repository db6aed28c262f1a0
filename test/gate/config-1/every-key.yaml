$schema: config.schema.json
version: 1
servers:
  local:
    command: node server.js
    env: { LEVEL: 1, QUIET: true, NAME: '${NAME}' }
    cwd: ..
    upstreams: { ORDERS_URL: 'http://127.0.0.1:9000' }
  launched:
    launch: [node, server.js, '{port}']
    path: /api/mcp
    mode: json-sessions
    headers: { X-Team: a }
  staging:
    url: http://127.0.0.1:8080/mcp
    headers: { Authorization: 'Bearer ${MCP_TOKEN}' }
    gitlab_port: 9900
    files_dir: files
    upstreams: { ORDERS_URL: { url: 'http://127.0.0.1:9000', port: 9901 } }
tools:
  - { name: work, label: slow work, arguments: { count: 5 }, answers: { sure: true } }
sessions: [../format-1]
waivers:
  - { rule: live, tool: slow work, server: staging, revision: 2025-11-25, reason: A proxy buffers }
  - { session: recorded, reason: Out of date }
revisions: [2025-11-25, 2026-07-28]
surfaces: [dynamic, meta]
roots: [.]
in_flight_ms: 300
timeout_seconds: 30
jobs: 3
