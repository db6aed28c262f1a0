import { applyView, defineAction, fieldsParam, idOrPath, inProject, requestFor } from '../../core/action/index.js';
import { projectView } from '../../actions/entities/project.js';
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
  async run(input, call) {
    const { state, queued } = await transfer(call, {
      ...projectMove(input.namespace),
      request: requestFor(endpoint, input),
    });
    return { ...applyView(state, projectView, input, call), ...(queued && { transfer_queued: true }) };
  },
});

export default [transferProject];
