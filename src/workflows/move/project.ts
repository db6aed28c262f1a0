import { applyView, defineAction, fieldsParam, idOrPath, inProject, path } from '../../core/action/index.js';
import { projectMove, transfer } from './move.js';
import { projectView } from '../../actions/entities/views.js';

const transferProject = defineAction({
  id: 'project.transfer',
  kind: 'destructive',
  description: 'Move a project to another group or user namespace, and wait until it has moved. Its URL changes.',
  params: { ...inProject, namespace: idOrPath('Id or path of the destination').required(), ...fieldsParam },
  async run(input, call) {
    const { project_id, namespace } = input;
    const { state, queued } = await transfer(call, {
      ...projectMove(namespace),
      request: { method: 'PUT', path: path`/projects/${project_id}/transfer`, json: { namespace } },
    });
    return { ...applyView(state, projectView, input, call), ...(queued && { transfer_queued: true }) };
  },
});

export default [transferProject];
