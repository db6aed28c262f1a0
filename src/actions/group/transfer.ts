import { defineAction } from '../../core/action.js';
import { path } from '../../core/gitlab/path.js';
import { inGroup, integer } from '../../core/input/params.js';
import { numberAt } from '../../core/json.js';
import { shown } from '../../core/rest.js';
import { fieldsParam } from '../../core/result/view.js';
import { transfer } from '../shared/transfer.js';
import { groupView } from '../shared/views.js';

export const transferGroup = defineAction({
  id: 'group.transfer',
  kind: 'write',
  description: 'Move a group under another parent, or to the top level, and wait until it has moved. Its URLs change.',
  params: {
    ...inGroup,
    parent_id: integer('The new parent. Left out, the group becomes top-level', { minimum: 1 }),
    ...fieldsParam,
  },
  async run(input, call) {
    const { group_id, parent_id } = input;
    const { state, queued } = await transfer(call, {
      subject: 'group',
      request: { method: 'POST', path: path`/groups/${group_id}/transfer`, json: { group_id: parent_id } },
      readBack: (id) => ({ path: path`/groups/${id}`, query: { with_projects: false } }),
      hasLanded: (group) => numberAt(group, 'parent_id') === parent_id,
      frame: 'Waiting for GitLab to move the group',
    });
    return { ...shown(state, groupView, input, call), ...(queued && { transfer_queued: true }) };
  },
});
