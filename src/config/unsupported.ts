/** Flags of jmrplens/gitlab-mcp-server that this server lacks. Each is refused by name, never dropped in silence. */
export const UNSUPPORTED_FLAGS: readonly string[] = `
  allow-any-gitlab-url allow-private-instances auth-distinct-token-limit auth-distinct-token-window auth-failure-limit
  auth-failure-window client-compat description-substitutions embedded-resources http-idle-timeout
  http-socket-mode max-http-clients meta-param-schema oauth-cache-ttl pool-idle-timeout pprof-addr probe
  resource-documentation resource-policy-uri resource-tos-uri revalidate-interval shutdown telemetry tls-cert tls-key
  tool-search trusted-proxies trusted-proxy-header`
  .trim()
  .split(/\s+/)
  .map((name) => `--${name}`);
