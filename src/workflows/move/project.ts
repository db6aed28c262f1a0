import { defineAction } from '../../core/action/action.js';
import { path } from '../../core/gitlab/path.js';
import { idOrPath, inProject } from '../../core/action/input/params.js';
import { shown } from '../../core/action/rest.js';
import { fieldsParam } from '../../core/result/view.js';
import { projectMove, transfer } from './move.js';
import { projectView } from '../../actions/entities/views.js';

export const transferProject = defineAction({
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
    return { ...shown(state, projectView, input, call), ...(queued && { transfer_queued: true }) };
  },
});
