import { requiredId } from '../../actions/params/id.js';
import { ActionError, defineAction, path, pickFields } from '../../core/action/index.js';
import { type DependencyExport, dependencyExportView, orUnfinished } from '../../actions/entities/dependency-export.js';
import { paceParams, waitFor } from './waiting.js';

const actionId = 'dependency.export_wait';

export default [
  defineAction({
    id: actionId,
    kind: 'read',
    reach: 'instance',
    needs: { tier: 'Ultimate', role: 'Developer' },
    description: 'Wait until a dependency list export or SBOM is ready, with progress.',
    uses: ['dependency.export_get'],
    params: { export_id: requiredId, ...paceParams },
    async run(input, call) {
      const request = { method: 'GET', reads: true, path: path`/dependency_list_exports/${input.export_id}` } as const;
      const { state = {}, facts } = await waitFor<DependencyExport>(
        {
          actionId,
          name: `dependency export #${input.export_id}`,
          read: async (gitlab) => orUnfinished((await gitlab.request(request)).body),
          isSettled: ({ has_finished, status }) => has_finished === true || status === 'failed',
          standing: () => 'is not ready',
        },
        input,
        call,
      );
      if (state.status === 'failed')
        throw new ActionError('failed', 'The export failed, and GitLab gives no reason. Start a new one.');
      if (state.has_finished)
        call.suggest('Read it with dependency.export_download, or save it with dependency.export_save.');
      return { ...pickFields(state, dependencyExportView), ...facts };
    },
  }),
];
