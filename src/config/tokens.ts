/** The checked `Config`. Ports need no token of their own: each is injected by its abstract class. */
export const CONFIG = Symbol('GitLabMcpConfig');

/** The `HostExtensions`. */
export const HOST_EXTENSIONS = Symbol('GitLabMcpHostExtensions');

/** The `ActionsImport` of the actions that only the view runs. */
export const VIEW_ACTIONS = Symbol('GitLabMcpViewActions');
