// Moving repositories between Gitaly storages.
import { type Action, fields, inGroup, inProject, type Params, quote, rest, text } from '../../core/action/index.js';
import { requiredId } from '../params/id.js';
import { ADMINISTRATOR } from '../params/needs.js';

/** What has a repository. */
interface RepositoryOwner {
  readonly noun: 'project' | 'group' | 'snippet';
  /** As in "a project's repository". */
  readonly holds: string;
  readonly params: Params;
  /** The field of a move that names it. */
  readonly namedBy: string;
  readonly tier?: 'Premium';
}

const id = requiredId.described("The move's id");
const destination_storage_name = text("Default: chosen by the storages' weights");
const keywords = 'gitaly shard';

function moveActions({ noun, holds, params, namedBy, tier }: RepositoryOwner): Action[] {
  const all = `/${noun}_repository_storage_moves` as const;
  const own = `/${noun}s/:${noun}_id/repository_storage_moves` as const;
  const show = fields(`id state ${namedBy} source_storage_name destination_storage_name error_message created_at`);
  const shared = { needs: { ...ADMINISTRATOR, tier }, keywords };
  return [
    rest({
      id: `storage_move.retrieve_all_${noun}`,
      tool: `gitlab_retrieve_all_${noun}_storage_moves`,
      kind: 'read',
      description: `List the storage moves of all ${noun}s on the instance.`,
      route: `GET ${all}`,
      params: {},
      list: 'moves',
      show,
      ...shared,
    }),
    rest({
      id: `storage_move.retrieve_${noun}`,
      tool: `gitlab_retrieve_${noun}_storage_moves`,
      kind: 'read',
      description: `List the storage moves of one ${noun}'s ${holds}.`,
      route: `GET ${own}`,
      params,
      list: 'moves',
      show,
      ...shared,
    }),
    rest({
      id: `storage_move.get_${noun}`,
      tool: `gitlab_get_${noun}_storage_move`,
      kind: 'read',
      description: `Check a ${noun} storage move, by its id alone.`,
      route: `GET ${all}/:id`,
      params: { id },
      show,
      ...shared,
    }),
    rest({
      id: `storage_move.get_${noun}_for_${noun}`,
      tool: `gitlab_get_${noun}_storage_move_for_${noun}`,
      kind: 'read',
      description: `Check one storage move of a given ${noun}.`,
      route: `GET ${own}/:id`,
      params: { ...params, id },
      show,
      ...shared,
    }),
    rest({
      id: `storage_move.schedule_${noun}`,
      tool: `gitlab_schedule_${noun}_storage_move`,
      kind: 'write',
      description: `Move one ${noun}'s ${holds} to another Gitaly storage. It is read-only meanwhile.`,
      route: `POST ${own}`,
      params: { ...params, destination_storage_name },
      show,
      ...shared,
    }),
    rest({
      id: `storage_move.schedule_all_${noun}`,
      tool: `gitlab_schedule_all_${noun}_storage_moves`,
      kind: 'write',
      description: `Move every ${noun}'s ${holds} off one Gitaly storage, to drain it.`,
      route: `POST ${all}`,
      params: {
        source_storage_name: text()
          .required()
          .confirming(
            (name) =>
              `move every ${noun}'s ${holds} off ${quote(name)}, each read-only meanwhile, with no way to cancel`,
          ),
        destination_storage_name,
      },
      reshape: () => ({
        status: 'scheduled',
        message: `storage_move.retrieve_all_${noun} shows the moves. GitLab skips what it cannot move, and tells only its log.`,
      }),
      ...shared,
    }),
  ];
}

export default [
  ...moveActions({ noun: 'project', holds: 'repository', params: inProject, namedBy: 'project.path_with_namespace' }),
  ...moveActions({
    noun: 'group',
    holds: 'wiki repository',
    params: inGroup,
    namedBy: 'group.web_url',
    tier: 'Premium',
  }),
  ...moveActions({ noun: 'snippet', holds: 'repository', params: { snippet_id: requiredId }, namedBy: 'snippet.id' }),
];
