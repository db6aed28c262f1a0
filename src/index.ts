import 'reflect-metadata';

export { type Connection, GitLabMcpServer } from './adapters/mcp/gitlab-mcp-server.js';
export type { Call } from './core/call.js';
export { ActionError } from './core/errors.js';
export { path } from './core/gitlab/path.js';
export { Describe } from './core/input/class-input.js';
export { Clock } from './core/ports/clock.js';
export { GitLabMcpModule, type GitLabMcpOptions } from './gitlab-mcp.module.js';
export { McpAction } from './nest/mcp-action.decorator.js';
