import { defineAction, fieldsParam, idOrPath, inProject, requestFor } from '../../core/action/index.js';
import { projectMove, transfer } from './move.js';

const endpoint = {
  kind: 'destructive',
  route: 'PUT /projects/:project_id/transfer',
  params: {
    ...inProject,
    namespace: idOrPath('namespace', 'Id or path of the destination').required(),
    ...fieldsParam,
  },
} as const;

const transferProject = defineAction({
  id: 'project.transfer',
  description: 'Move a project to another group or user namespace, and wait until it has moved. Its URL changes.',
  keywords: 'change namespace owner into',
  rest: { route: endpoint.route },
  ...endpoint,
  run(input, call) {
    return transfer(call, input, {
      ...projectMove(input.namespace),
      request: requestFor(endpoint, input),
    });
  },
});

export default [transferProject];
