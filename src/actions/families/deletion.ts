import {
  type Action,
  ActionError,
  type Call,
  fillPath,
  flag,
  type JsonObject,
  rest,
  text,
} from '../../core/action/index.js';
import type { Project } from '../entities/project.js';
import type { Group } from '../entities/group.js';
import type { Container } from './containers.js';

/** GitLab answers 202 both when it schedules a deletion and when it starts one. Reading back tells them apart. */
export function deletion({ noun, route, params }: Container, description: string): Action {
  return rest({
    id: `${noun}.delete`,
    kind: 'destructive',
    description,
    keywords: 'remove destroy',
    route: `DELETE ${route}`,
    params: {
      ...params,
      permanently_remove: flag('Remove one that is already scheduled for deletion, now and for good'),
      full_path: text('Its current full path; needed with permanently_remove'),
    },
    prepare({ permanently_remove, full_path }) {
      if (!permanently_remove || full_path) return {};
      throw new ActionError('input', `permanently_remove needs full_path. ${noun}.get shows the current one.`);
    },
    async reshape(_body, input, call) {
      const state = await readBack(call, route, input);
      const markedOn = state?.marked_for_deletion_on;
      if (!markedOn) {
        const message = `GitLab accepted the deletion and has not confirmed it yet. Check later with ${noun}.get.`;
        return { status: 'accepted', message };
      }
      const message = input.permanently_remove
        ? `GitLab accepted the request, but the ${noun} is still there, marked for deletion. Check later with ${noun}.get.`
        : `The ${noun} is not deleted yet. GitLab removes it after its retention period; until then ${noun}.restore brings it back.`;
      return {
        status: 'scheduled',
        message,
        id: state.id,
        ...(noun === 'project' ? { path_with_namespace: state.path_with_namespace } : { full_path: state.full_path }),
        marked_for_deletion_on: markedOn,
      };
    },
  });
}

/** The deletion stands whether or not this read succeeds. */
async function readBack(call: Call, route: string, input: JsonObject): Promise<(Project & Group) | undefined> {
  try {
    return await call.gitlab.singleAttempt(call.signal).get<Project & Group>(fillPath(route, input));
  } catch (error) {
    if (error instanceof ActionError && !call.signal.aborted) return undefined;
    throw error;
  }
}
