import { applyView, defineAction, fieldsParam, idOrPath, inProject, requestFor } from '../../core/action/index.js';
import { projectView } from '../../actions/entities/project.js';
import { projectMove, transfer } from './move.js';

const route = 'PUT /projects/:project_id/transfer';

const transferProject = defineAction({
  id: 'project.transfer',
  kind: 'destructive',
  description: 'Move a project to another group or user namespace, and wait until it has moved. Its URL changes.',
  rest: { route },
  params: { ...inProject, namespace: idOrPath('Id or path of the destination').required(), ...fieldsParam },
  async run(input, call) {
    const { project_id, namespace } = input;
    const { state, queued } = await transfer(call, {
      ...projectMove(namespace),
      request: requestFor(route, {}, { project_id, namespace }),
    });
    return { ...applyView(state, projectView, input, call), ...(queued && { transfer_queued: true }) };
  },
});

export default [transferProject];
