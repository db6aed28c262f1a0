/** The checked `Config`. Ports need no token of their own: each is injected by its abstract class. */
export const CONFIG = Symbol('GitLabMcpConfig');

/** The `Setup`: the config, and what a host gives as code. */
export const SETUP = Symbol('GitLabMcpSetup');

/** The paths of the MCP route, before any global prefix. */
export const PATHS = Symbol('GitLabMcpPaths');
