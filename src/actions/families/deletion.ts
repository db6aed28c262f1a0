import {
  type Action,
  ActionError,
  type ApiPath,
  type Call,
  fillPath,
  flag,
  type JsonObject,
  path,
  rest,
  text,
  type View,
} from '../../core/action/index.js';
import type { Project } from '../entities/project.js';
import type { Group } from '../entities/group.js';
import { ifReadable } from '../params/lookups.js';
import { requireFreeSince } from '../params/needs.js';
import type { Container } from './containers.js';

/** GitLab answers 202 both when it schedules a deletion and when it starts one. Reading back tells them apart. */
export function deletion({ noun, route, params }: Container, contents: string): Action {
  const read = (call: Call, where: ApiPath): Promise<(Project & Group) | undefined> =>
    ifReadable(call, (gitlab) => gitlab.get<Project & Group>(where, noun === 'group' ? { with_projects: false } : {}));

  // Scheduling renames it, so its id must be known before.
  const idOf = (input: JsonObject, call: Call): Promise<number | undefined> => {
    const name = input[`${noun}_id`] as string;
    const where = fillPath(route, input);
    return call.once(`id of ${where}`, async () => (/^\d+$/.test(name) ? Number(name) : (await read(call, where))?.id));
  };

  return rest({
    id: `${noun}.delete`,
    kind: 'destructive',
    description: `Delete a ${noun} with ${contents}. GitLab schedules this for later, but Free before 18.0 does it at once.`,
    keywords: 'remove destroy',
    ...(noun === 'group' && { uses: ['project.delete'] }),
    route: `DELETE ${route}`,
    params: {
      ...params,
      permanently_remove: flag('Remove one that is already scheduled for deletion, now and for good'),
      full_path: text('Its current full path; needed with permanently_remove'),
    },
    async prepare(input, call) {
      if (input.permanently_remove && !input.full_path)
        throw new ActionError('input', `permanently_remove needs full_path. ${noun}.get shows the current one.`);
      await idOf(input, call);
      return {};
    },
    async reshape(_body, input, call) {
      const id = await idOf(input, call);
      const state = await read(call, id === undefined ? fillPath(route, input) : path`/${noun}s/${id}`);
      const check = `${noun}.get${id === undefined ? '' : ` and ${noun}_id: ${id}`}`;
      const markedOn = state?.marked_for_deletion_on;
      if (!markedOn) {
        const meaning =
          id === undefined
            ? `If it scheduled it, it has changed the path: find the ${noun} with ${noun}.list.`
            : `Check with ${check}: a 404 means that it is gone for good.`;
        const message = `GitLab accepted the deletion, and shows no date for it. Free before 18.0 deletes at once. ${meaning}`;
        return { status: 'accepted', message, id };
      }
      const message = input.permanently_remove
        ? `GitLab accepted the request, but the ${noun} is still there, marked for deletion. Check later with ${check}.`
        : `The ${noun} is not deleted yet. GitLab removes it after its retention period; until then ${noun}.restore with ${noun}_id: ${state.id} brings it back.`;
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

export function restoration({ noun, route, params }: Container, show: View): Action {
  return rest({
    id: `${noun}.restore`,
    kind: 'write',
    description: `Restore a ${noun} that is scheduled for deletion.`,
    keywords: 'undelete undo recover deleted accident mistake',
    route: `POST ${route}/restore`,
    params,
    async prepare(_input, call) {
      await requireFreeSince(call, '18.0', `${noun}.restore`);
      return {};
    },
    explain: { 404: () => 'Scheduling changes the path, so give the id. Before GitLab 18.0, restoring needs Premium.' },
    show,
  });
}
