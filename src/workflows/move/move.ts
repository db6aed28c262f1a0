import {
  ActionError,
  type ApiPath,
  type Call,
  type GitLabApi,
  type GitLabRequest,
  type JsonObject,
  numberAt,
  objectIn,
  path,
  poll,
  textAt,
} from '../../core/action/index.js';

export interface Move {
  readonly subject: 'project' | 'group';
  readonly request: GitLabRequest;
  /** The object's state, where the reply is about something else. */
  readonly before?: JsonObject;
  /** By numeric id, since the path is what changes. */
  readBack(id: number): { path: ApiPath; query?: JsonObject };
  hasLanded(state: JsonObject): boolean;
  readonly frame: string;
}

const FOLLOW_MS = 45_000;
const INTERVAL_MS = 2000;

/** The Date header has whole seconds, and the job may fail before the reply leaves. */
const CLOCK_SLACK_MS = 2000;

const TODO_TYPES = { project: 'Project', group: 'Namespace' };

/** What it takes to follow a project to a namespace, given by id or path. */
export function projectMove(namespace: string): Omit<Move, 'request'> {
  return {
    subject: 'project',
    readBack: (id) => ({ path: path`/projects/${id}` }),
    hasLanded: (project) =>
      String(numberAt(project, 'namespace.id')) === namespace ||
      textAt(project, 'namespace.full_path')?.toLowerCase() === namespace.toLowerCase(),
    frame: `Waiting for GitLab to move the project to ${namespace}`,
  };
}

/** Asks for a move and follows it. Newer GitLabs queue it, and report a later failure only by a to-do. */
export async function transfer(call: Call, move: Move): Promise<{ state: JsonObject; queued: boolean }> {
  const reply = await call.gitlab.request(move.request);
  const first = move.before ?? objectIn(reply);
  const id = numberAt(first, 'id');
  if (id !== undefined && move.hasLanded(first)) return { state: first, queued: false };

  if (id !== undefined) {
    const since = (Date.parse(reply.headers.date ?? '') || call.clock.now()) - CLOCK_SLACK_MS;
    const { state, settled } = await poll(call, {
      timeoutMs: FOLLOW_MS,
      delayBefore: () => INTERVAL_MS,
      message: () => move.frame,
      async read(gitlab) {
        const { path, query } = move.readBack(id);
        const state = await gitlab.get(path, query);
        if (!move.hasLanded(state)) await throwIfFailed(gitlab, move.subject, id, since);
        return state;
      },
      isSettled: (state) => move.hasLanded(state),
      // The move goes on whether or not we can watch it.
      tolerates: () => true,
    });
    if (settled && state) return { state, queued: false };
  }
  call.suggest(
    `GitLab has queued the move, and it is not confirmed yet. Do not ask again: check later with ${move.subject}.get.`,
  );
  return { state: first, queued: true };
}

async function throwIfFailed(gitlab: GitLabApi, subject: Move['subject'], id: number, since: number): Promise<void> {
  const query = { action: 'transfer_failed', state: 'pending', type: TODO_TYPES[subject], [`${subject}_id`]: id };
  for await (const todo of gitlab.all(path`/todos`, query)) {
    // The group filter also matches subgroups.
    const isAboutIt = (numberAt(todo, 'target.id') ?? numberAt(todo, `${subject}.id`)) === id;
    if (!isAboutIt || !(Date.parse(textAt(todo, 'created_at') ?? '') >= since)) continue;
    const destination = textAt(todo, 'body') || 'its destination';
    const causes =
      'Common causes are container registry images and npm packages; your GitLab to-do list has the reason.';
    throw new ActionError(
      'failed',
      `GitLab could not move the ${subject} to ${destination}; it is where it was. ${causes}`,
    );
  }
}
