// The one project that the test creates, and the only thing that it removes.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { eventually } from './eventually.js';
import type { CallAction } from './server.js';

const OWNER = 50;

export interface Account {
  id: number;
  username: string;
  is_admin?: boolean;
}

export interface CreatedProject {
  id: number;
  path_with_namespace: string;
  default_branch: string;
  description?: string | null;
  marked_for_deletion_on?: string | null;
}

/** Gives nothing for a 404. */
function unlessMissing<Value>(read: Promise<Value>): Promise<Value | undefined> {
  return read.catch((error: Error) => {
    if (!/GitLab answered 404/.test(error.message)) throw error;
    return undefined;
  });
}

export class ScratchProject {
  private readonly name = `mcp-live-test-${randomBytes(6).toString('hex')}`;
  /** Tells it from any other project of that name, where GitLab's answer to the creation was lost. */
  private readonly description = `Made by npm run test:live, and safe to delete. Run ${randomBytes(6).toString('hex')}.`;
  private id?: number;
  /** Set once the creation is asked for. */
  path?: string;

  /** Where to create it. A Maintainer may create a project in a group, but could not remove it. */
  static async namespaceFor(call: CallAction, user: Account, group?: string): Promise<string> {
    if (!group) return user.username;
    const { id, full_path } = await call<{ id: number; full_path: string }>('group.get', { group_id: group });
    const membership = { group_id: id, user_id: user.id };
    const member = await unlessMissing(call<{ access_level: number }>('group.group_member_get_inherited', membership));
    if (user.is_admin || member?.access_level === OWNER) return full_path;
    throw new Error(`${user.username} is no Owner of ${full_path}, and so could not remove a project there.`);
  }

  /** Give it a `call` that nothing cancels, so that the project's id is known. */
  async create(call: CallAction, namespace: string, isGroup: boolean): Promise<CreatedProject> {
    const { name, description } = this;
    this.path = `${namespace}/${name}`;
    const project = await call<CreatedProject>('project.create', {
      name,
      description,
      visibility: 'private',
      initialize_with_readme: true,
      ...(isGroup && { namespace_id: namespace }),
    });
    this.id = project.id;
    return project;
  }

  /** Says what became of it. */
  async remove(call: CallAction): Promise<string> {
    const read = (project_id: unknown): Promise<CreatedProject | undefined> =>
      unlessMissing(call<CreatedProject>('project.get', { project_id }));
    const found = this.id === undefined ? await read(this.path) : undefined;
    const project_id = found?.description === this.description ? found.id : this.id;
    if (project_id === undefined) return 'none was created';

    // A deletion whose answer was lost may have happened, so each attempt reads first.
    const marked = await eventually(async () => {
      const before = await read(project_id);
      if (!before || before.marked_for_deletion_on) return before;
      await call('project.delete', { project_id });
      const after = await read(project_id);
      assert(!after || after.marked_for_deletion_on, 'GitLab accepted the deletion, and still shows the project.');
      return after;
    });
    if (!marked) return 'deleted';

    // Marking it has changed its path.
    const full_path = marked.path_with_namespace;
    try {
      await call('project.delete', { project_id, permanently_remove: true, full_path });
      await eventually(async () => assert(!(await read(project_id)), 'GitLab still shows it.'));
      return 'deleted';
    } catch (error) {
      // GitLab.com and Dedicated keep every project for their retention period.
      return `scheduled for deletion as ${full_path}, since it could not be removed at once (${(error as Error).message})`;
    }
  }
}
