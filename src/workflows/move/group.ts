import { defineAction } from '../../core/action/action.js';
import { path } from '../../core/gitlab/path.js';
import { inGroup, inProject, integer, text } from '../../core/action/input/params.js';
import { numberAt } from '../../core/common/json.js';
import { requestFor, rest, shown } from '../../core/action/rest.js';
import { fieldsParam } from '../../core/result/view.js';
import { transfer, projectMove } from './move.js';
import { fields, groupView, projectView } from '../../actions/entities/views.js';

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
    return { ...shown(state, groupView, input, call), ...(queued && { transfer_queued: true }) };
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
    return { ...shown(state, projectView, input, call), ...(queued && { transfer_queued: true }) };
  },
});

export const transferActions = [
  transferGroup,
  transferProject,
  rest({
    id: 'group.transfer_locations',
    description: 'List the parent groups that a group could be moved under.',
    route: 'GET /groups/:group_id/transfer_locations',
    params: { ...inGroup, search: text() },
    list: 'groups',
    show: fields('id name full_path'),
  }),
];
