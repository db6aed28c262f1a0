import { requiredId } from '../../actions/params/id.js';
import { ActionError, defineAction, path, pickFields, quote } from '../../core/action/index.js';
import { BULK_IMPORT_ENDS, type BulkImport, bulkImportView } from '../../actions/entities/bulk-import.js';
import { paceParams, waitFor } from './waiting.js';

const actionId = 'admin.bulk_import_wait';

export default [
  defineAction({
    id: actionId,
    kind: 'read',
    reach: 'instance',
    topic: '',
    description: 'Wait until a direct transfer migration has ended, with progress.',
    uses: ['admin.bulk_import_get'],
    params: { id: requiredId, ...paceParams },
    async run(input, call) {
      const name = `migration #${input.id}`;
      const {
        state = {},
        settled,
        facts,
      } = await waitFor<BulkImport>(
        {
          actionId,
          name,
          read: (gitlab) => gitlab.get<BulkImport>(path`/bulk_imports/${input.id}`),
          isSettled: ({ status }) => status !== 'created' && status !== 'started',
          standing: ({ status }) => `has the status ${quote(status)}`,
        },
        input,
        call,
      );
      const details = `admin.bulk_import_entity_list with bulk_import_id: ${input.id} shows which parts.`;
      if (settled && state.status !== 'finished' && BULK_IMPORT_ENDS.includes(state.status ?? ''))
        throw new ActionError(
          'failed',
          `The ${name} ended as ${quote(state.status)}, so some of it is missing. ${details}`,
        );
      // GitLab calls it finished unless every group and project in it failed.
      if (state.has_failures) call.note(`Some of it was not copied. ${details}`);
      return { ...pickFields(state, bulkImportView), ...facts };
    },
  }),
];
