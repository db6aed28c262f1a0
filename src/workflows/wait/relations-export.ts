import { relationsStatus } from '../../actions/group/export.js';
import { ActionError, defineAction, inGroup, listed, path } from '../../core/action/index.js';
import { paceParams, waitFor } from './waiting.js';

interface RelationExport {
  relation: string;
  status: number;
  error?: string | null;
}

const [FAILED, FINISHED] = [-1, 1];

const hasEnded = ({ status }: RelationExport): boolean => status === FAILED || status === FINISHED;

export default [
  defineAction({
    id: 'group.group_relations_wait',
    kind: 'read',
    needs: relationsStatus.needs,
    description: "Wait until the export of a group's relations has finished, with progress.",
    keywords: 'direct transfer migrate',
    uses: [relationsStatus.id],
    params: { ...inGroup, ...paceParams },
    async run(input, call) {
      const {
        state = [],
        facts,
        settled,
      } = await waitFor<RelationExport[]>(
        {
          actionId: 'group.group_relations_wait',
          name: `the relations export of ${input.group_id}`,
          read: (gitlab) => gitlab.page<RelationExport>(path`/groups/${input.group_id}/export_relations/status`),
          // A relation is listed once a worker has taken it.
          isSettled: (relations) => relations.length > 0 && relations.every(hasEnded),
          standing: (relations) => `has finished ${relations.filter(hasEnded).length} of ${relations.length} relations`,
        },
        input,
        call,
      );
      const failures = state
        .filter(({ status }) => status === FAILED)
        .map((each) => `${each.relation} (${each.error})`);
      if (settled && failures.length > 0) throw new ActionError('failed', `These failed: ${listed(failures, 10)}.`);
      return { finished: state.filter(({ status }) => status === FINISHED).map(({ relation }) => relation), ...facts };
    },
  }),
];
