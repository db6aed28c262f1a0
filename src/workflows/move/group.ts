import { defineAction, fieldsParam, inGroup, inProject, integer, path, requestFor } from '../../core/action/index.js';
import { type Group, groupView } from '../../actions/entities/group.js';
import type { Project } from '../../actions/entities/project.js';
import { projectMove, transfer } from './move.js';

const groupTransfer = {
  kind: 'write',
  route: 'POST /groups/:group_id/transfer',
  reach: 'creates',
  params: {
    ...inGroup,
    parent_id: integer('The new parent. Left out, the group becomes top-level', { minimum: 1 })
      .naming('group')
      .sentAs('group_id'),
    ...fieldsParam,
  },
} as const;

const transferGroup = defineAction({
  id: 'group.transfer',
  description: 'Move a group under another parent, or to the top level, and wait until it has moved. Its URLs change.',
  keywords: 'nest under top-level',
  rest: { route: groupTransfer.route },
  ...groupTransfer,
  run(input, call) {
    return transfer<Group>(call, input, {
      subject: 'group',
      request: requestFor(groupTransfer, input),
      readBack: (id) => ({ path: path`/groups/${id}`, query: { with_projects: false } }),
      hasLanded: (group) => (group.parent_id ?? undefined) === input.parent_id,
      frame: 'Waiting for GitLab to move the group',
      view: groupView,
    });
  },
});

const projectTransfer = {
  kind: 'destructive',
  route: 'POST /groups/:group_id/projects/:project_id',
  params: { ...inGroup, ...inProject, ...fieldsParam },
} as const;

const transferProject = defineAction({
  id: 'group.transfer_project',
  description: 'As an administrator, move any project into a group. Everyone else uses project.transfer.',
  uses: ['project.transfer'],
  rest: { route: projectTransfer.route },
  ...projectTransfer,
  async run(input, call) {
    return transfer(call, input, {
      ...projectMove(input.group_id),
      request: requestFor(projectTransfer, input),
      // GitLab answers with the group.
      before: await call.gitlab.get<Project>(path`/projects/${input.project_id}`),
    });
  },
});

export default [transferGroup, transferProject];
