import {
  applyView,
  defineAction,
  fieldsParam,
  inGroup,
  inProject,
  integer,
  numberAt,
  path,
  requestFor,
} from '../../core/action/index.js';
import { transfer, projectMove } from './move.js';
import { groupView, projectView } from '../../actions/entities/views.js';

const transferGroup = defineAction({
  id: 'group.transfer',
  kind: 'write',
  description: 'Move a group under another parent, or to the top level, and wait until it has moved. Its URLs change.',
  params: {
    ...inGroup,
    parent_id: integer('The new parent. Left out, the group becomes top-level', { minimum: 1 }),
    ...fieldsParam,
  },
  async run(input, call) {
    const { group_id, parent_id } = input;
    const { state, queued } = await transfer(call, {
      subject: 'group',
      request: { method: 'POST', path: path`/groups/${group_id}/transfer`, json: { group_id: parent_id } },
      readBack: (id) => ({ path: path`/groups/${id}`, query: { with_projects: false } }),
      hasLanded: (group) => numberAt(group, 'parent_id') === parent_id,
      frame: 'Waiting for GitLab to move the group',
    });
    return { ...applyView(state, groupView, input, call), ...(queued && { transfer_queued: true }) };
  },
});

const TRANSFER_PROJECT = 'POST /groups/:group_id/projects/:project_id';

const transferProject = defineAction({
  id: 'group.transfer_project',
  kind: 'write',
  description: 'As an administrator, move any project into a group. Everyone else uses project.transfer.',
  uses: ['project.transfer'],
  rest: { route: TRANSFER_PROJECT },
  params: { ...inGroup, ...inProject, ...fieldsParam },
  async run(input, call) {
    const { state, queued } = await transfer(call, {
      ...projectMove(input.group_id),
      request: requestFor(TRANSFER_PROJECT, fieldsParam, input),
      // GitLab answers with the group.
      before: await call.gitlab.get(path`/projects/${input.project_id}`),
    });
    return { ...applyView(state, projectView, input, call), ...(queued && { transfer_queued: true }) };
  },
});

export default [transferGroup, transferProject];
