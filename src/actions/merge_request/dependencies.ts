import {
  ActionError,
  type Call,
  fields,
  fillPath,
  idOrPath,
  inMergeRequest,
  type InputOf,
  integer,
  path,
  rest,
} from '../../core/action/index.js';
import { mergeRequest } from '../families/parents.js';

/** @route GET /projects/:id/merge_requests/:iid/blocks */
interface MergeRequestBlock {
  id: number;
  blocking_merge_request?: { id: number };
}

const BLOCKS = `${mergeRequest.path}/blocks` as const;

const viewOf = (side: string): string[] => [
  'id',
  ...fields('id references.full title state').map((field) => `${side}.${field}`),
];

const params = {
  ...inMergeRequest,
  blocking_merge_request_iid: integer('Number (!) of the one that must merge first', { minimum: 1 }).notSent(),
  blocking_project_id: idOrPath('project', 'Its project, if another').notSent(),
  blocking_merge_request_id: integer('Or its id across the instance'),
};
const exactlyOne = [['blocking_merge_request_iid', 'blocking_merge_request_id']];

/** Only newer GitLabs take the number. */
async function blockerId(call: Call, input: InputOf<typeof params>): Promise<number> {
  const {
    blocking_merge_request_id: id,
    blocking_merge_request_iid: iid,
    blocking_project_id = input.project_id,
  } = input;
  return (
    id ?? (await call.gitlab.get<{ id: number }>(path`/projects/${blocking_project_id}/merge_requests/${iid!}`)).id
  );
}

export default [
  rest({
    id: 'merge_request.dependencies_list',
    tool: 'gitlab_mr_dependencies_list',
    kind: 'read',
    needs: { tier: 'Premium', version: '17.3' },
    description: 'List the merge requests that a merge request depends on, which must merge before it.',
    keywords: 'blocked by blockers stacked blocking waiting',
    route: `GET ${BLOCKS}`,
    params: inMergeRequest,
    list: 'dependencies',
    show: viewOf('blocking_merge_request'),
  }),
  rest({
    id: 'merge_request.dependency_create',
    tool: 'gitlab_mr_dependency_create',
    kind: 'write',
    needs: { tier: 'Premium', version: '17.5' },
    description: 'Make a merge request depend on another, so that it cannot merge until that one has.',
    keywords: 'add block blocked by order stacked',
    route: `POST ${BLOCKS}`,
    params,
    exactlyOne,
    async prepare(input, call) {
      // GitLab writes a note on both, and an id does not tell where the other one is.
      if (input.blocking_merge_request_id !== undefined && call.settings.allowedProjects.length > 0)
        throw new ActionError(
          'refused',
          'Under --allowed-projects, name it with blocking_merge_request_iid and blocking_project_id.',
        );
      return { blocking_merge_request_id: await blockerId(call, input) };
    },
    show: viewOf('blocking_merge_request'),
  }),
  rest({
    id: 'merge_request.dependency_delete',
    tool: 'gitlab_mr_dependency_delete',
    kind: 'destructive',
    needs: { tier: 'Premium', version: '17.5' },
    description: "Remove a merge request's dependency on another, so that it no longer waits for that one.",
    keywords: 'unblock',
    route: `DELETE ${BLOCKS}/:block_id`,
    params: { ...params, blocking_merge_request_id: params.blocking_merge_request_id.notSent() },
    exactlyOne,
    // The route takes the id of the dependency itself.
    async prepare(input, call) {
      const blocker = await blockerId(call, input);
      for await (const { id, blocking_merge_request } of call.gitlab.all<MergeRequestBlock>(fillPath(BLOCKS, input)))
        if (blocking_merge_request?.id === blocker) return { block_id: id };
      throw new ActionError(
        'input',
        `!${input.merge_request_iid} does not depend on that merge request. See merge_request.dependencies_list.`,
      );
    },
  }),
];
