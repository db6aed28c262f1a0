import { pastTime, timestampOf } from '../../actions/params/time.js';
import { bounded, defineAction } from '../../core/action/index.js';
import { STANDING_USES } from '../standing.js';
import { readInbox } from './inbox.js';
import { renderInbox } from './render.js';

const ROWS = 5;

const since = pastTime('YYYY-MM-DD or ISO 8601: also what you did since then');

const inbox = defineAction({
  id: 'user.inbox',
  kind: 'read',
  description:
    'See what needs your attention, in one call: reviews asked of you, your blocked merge requests, your failed pipelines, mentions and due issues. With since, also what you did, for a standup.',
  keywords: 'plate today morning attention standup catch up inbox',
  everyday: true,
  topic: '',
  uses: [
    ...STANDING_USES,
    'user.current',
    'user.todo_list',
    'user.event_list_contributions',
    'merge_request.list_global',
    'issue.list_all',
    'pipeline.list',
  ],
  usesWith: { since: 'project.get' },
  params: { since, limit: bounded(`Rows of each kind; default ${ROWS}`, 1, 30) },
  run: ({ limit = ROWS, since }, call) => readInbox(call, limit, since && new Date(timestampOf(since)).toISOString()),
  render: renderInbox,
});

export default [inbox];
