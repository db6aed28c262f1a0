import {
  applyView,
  defineAction,
  fieldsParam,
  inGroup,
  inProject,
  integer,
  path,
  requestFor,
} from '../../core/action/index.js';
import { type Group, groupView } from '../../actions/entities/group.js';
import { type Project, projectView } from '../../actions/entities/project.js';
import { projectMove, transfer } from './move.js';

const TRANSFER_GROUP = 'POST /groups/:group_id/transfer';

const transferGroup = defineAction({
  id: 'group.transfer',
  kind: 'write',
  description: 'Move a group under another parent, or to the top level, and wait until it has moved. Its URLs change.',
  rest: { route: TRANSFER_GROUP },
  params: {
    ...inGroup,
    parent_id: integer('The new parent. Left out, the group becomes top-level', { minimum: 1 }).sentAs('group_id'),
    ...fieldsParam,
  },
  async run(input, call) {
    const { group_id, parent_id } = input;
    const { state, queued } = await transfer<Group>(call, {
      subject: 'group',
      request: requestFor(TRANSFER_GROUP, {}, { group_id }, { group_id: parent_id }),
      readBack: (id) => ({ path: path`/groups/${id}`, query: { with_projects: false } }),
      hasLanded: (group) => (group.parent_id ?? undefined) === parent_id,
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
      before: await call.gitlab.get<Project>(path`/projects/${input.project_id}`),
    });
    return { ...applyView(state, projectView, input, call), ...(queued && { transfer_queued: true }) };
  },
});

export default [transferGroup, transferProject];
