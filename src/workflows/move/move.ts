import {
  ActionError,
  type ApiPath,
  applyView,
  type Call,
  type GitLabApi,
  type GitLabRequest,
  type JsonObject,
  objectIn,
  path,
  poll,
  type View,
} from '../../core/action/index.js';
import { type Project, projectView } from '../../actions/entities/project.js';
import type { Group } from '../../actions/entities/group.js';
import type { Todo } from '../../actions/entities/todo.js';

export interface Move<Moved> {
  readonly subject: 'project' | 'group';
  readonly request: GitLabRequest;
  /** The moved object as it was, for a route whose reply is another object. */
  readonly before?: Moved;
  /** Where to read the object again: by numeric id, since a move changes its path. */
  readBack(id: number): { path: ApiPath; query?: JsonObject };
  hasLanded(state: Moved): boolean;
  readonly frame: string;
  readonly view: View;
}

const FOLLOW_MS = 45_000;
const INTERVAL_MS = 2000;

/** The Date header has whole seconds, and the job may fail before the reply leaves. */
const CLOCK_SLACK_MS = 2000;

const TODO_TYPES = { project: 'Project', group: 'Namespace' };

/** What it takes to follow a project to a namespace, given by id or path. */
export function projectMove(namespace: string): Omit<Move<Project>, 'request'> {
  return {
    subject: 'project',
    readBack: (id) => ({ path: path`/projects/${id}` }),
    hasLanded: (project) =>
      String(project.namespace?.id) === namespace ||
      project.namespace?.full_path?.toLowerCase() === namespace.toLowerCase(),
    frame: `Waiting for GitLab to move the project to ${namespace}`,
    view: projectView,
  };
}

/** Asks for a move and follows it. Newer GitLabs queue it, and report a later failure only by a to-do. */
export async function transfer<Moved extends Project | Group>(
  call: Call,
  input: JsonObject,
  move: Move<Moved>,
): Promise<object> {
  const shown = (state: Moved): object => applyView(state, move.view, input, call);
  const reply = await call.gitlab.request(move.request);
  const first = move.before ?? objectIn<Moved>(reply);
  const { id } = first;
  if (id !== undefined && move.hasLanded(first)) return shown(first);

  if (id !== undefined) {
    const since = (Date.parse(reply.headers.date ?? '') || call.clock.now()) - CLOCK_SLACK_MS;
    const { state, settled } = await poll<Moved>(call, {
      timeoutMs: FOLLOW_MS,
      delayBefore: () => INTERVAL_MS,
      message: () => move.frame,
      async read(gitlab) {
        const { path, query } = move.readBack(id);
        const state = await gitlab.get<Moved>(path, query);
        if (!move.hasLanded(state)) await throwIfFailed(gitlab, move.subject, id, since);
        return state;
      },
      isSettled: (state) => move.hasLanded(state),
      // The move goes on whether or not we can watch it.
      tolerates: () => true,
    });
    if (settled && state) return shown(state);
  }
  call.suggest(
    `GitLab has queued the move, and it is not confirmed yet. Do not ask again: check later with ${move.subject}.get.`,
  );
  return { ...shown(first), transfer_queued: true };
}

async function throwIfFailed(
  gitlab: GitLabApi,
  subject: Move<object>['subject'],
  id: number,
  since: number,
): Promise<void> {
  const query = { action: 'transfer_failed', state: 'pending', type: TODO_TYPES[subject], [`${subject}_id`]: id };
  for await (const todo of gitlab.all<Todo>(path`/todos`, query)) {
    // The group filter also matches subgroups.
    const isAboutIt = (todo.target?.id ?? todo[subject]?.id) === id;
    if (!isAboutIt || !(Date.parse(todo.created_at ?? '') >= since)) continue;
    const destination = todo.body || 'its destination';
    const causes =
      'Common causes are container registry images and npm packages; your GitLab to-do list has the reason.';
    throw new ActionError(
      'failed',
      `GitLab could not move the ${subject} to ${destination}; it is where it was. ${causes}`,
    );
  }
}
