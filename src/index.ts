import 'reflect-metadata';

// Mounting
export { type Connection, GitLabMcpServer } from './adapters/mcp/gitlab-mcp-server.js';
export { type GitLabMcpAsyncOptions, GitLabMcpModule, type GitLabMcpOptionsFactory } from './gitlab-mcp.module.js';
export type { GitLabCredential, GitLabMcpOptions } from './config/module-options.js';

// Actions and wizards
export type { Attachment, Call } from './core/action/call.js';
export { ActionError, GitLabError } from './core/common/errors.js';
export { path } from './core/gitlab/path.js';
export { Describe, Nested } from './adapters/host/input/decorators.js';
export type { Answer, Form } from './core/ports/dialogue.js';
export type { Frame } from './core/ports/progress-sink.js';
export { McpAction, type McpActionOptions, McpWizard, type WizardDefinition } from './adapters/host/decorators.js';

// Resources and prompts
export { McpPrompt, type McpPromptOptions, McpResource, type McpResourceOptions } from './adapters/host/decorators.js';
export type { PromptMessage } from './adapters/mcp/features/prompts/prompt.js';

// Guards, veto and audit
export { invocationOf } from './adapters/host/action-context.js';
export { type ActionSelector, ProtectActions } from './adapters/host/decorators.js';
export type { CallRecord } from './core/call/record.js';
export type { CallHook, Invocation } from './core/call/hook.js';

// Ports, with the types in their methods
export { Clock } from './core/ports/clock.js';
export { type Admission, Cluster, type Limits } from './core/ports/cluster.js';
export { Files, type Folder, type FolderRules, type LocalPath, type Source, type Target } from './core/ports/files.js';
export { type Access, GitLab, type GitLabReply, type GitLabRequest } from './core/ports/gitlab.js';
export { Log, type LogLevel } from './core/ports/log.js';
export { type Lock, Store } from './core/ports/store.js';
