import type { CreatedProject } from './scratch-project.js';
import type { CallAction } from './server.js';

export interface FlowContext {
  /** For what takes no `project_id`. */
  readonly call: CallAction;
  /** Calls an action on the scratch project. */
  readonly inProject: CallAction;
  /** Repeats `attempt` until it passes, for a bounded time. */
  readonly eventually: <Value>(attempt: () => Promise<Value>) => Promise<Value>;
  readonly project: CreatedProject;
  readonly username: string;
  /** The server may read and write here. */
  readonly folder: string;
}

export interface Flow {
  readonly name: string;
  /** The oldest GitLab that has it. */
  readonly since?: string;
  /** The flow on whose work it builds. */
  readonly after?: Flow;
  readonly run: (context: FlowContext) => Promise<void>;
}

/** Ends a flow that this instance cannot run. */
export class Skip extends Error {}
