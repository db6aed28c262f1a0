import { ActionError, bounded, defineAction, quote, text } from '../../core/action/index.js';
import { STANDING_USES } from '../standing.js';
import { dayOf } from '../survey.js';
import { readInbox } from './inbox.js';
import { renderInbox } from './render.js';

const ROWS = 5;

const since = text('YYYY-MM-DD or ISO 8601: also what you did since then').reading((value) => {
  const [, day, time = 'T00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:([T ]\d\d:\d\d(?::[\d.]+)?)(Z|[+-]\d\d:?\d\d)?)?$/.exec(value.trim()) ?? [];
  const moment = day && dayOf(day) === day && new Date(`${day}T${time.slice(1)}${zone}`).toJSON();
  if (moment) return moment;
  throw new ActionError('input', `since must be a date, YYYY-MM-DD, or an ISO 8601 time (got ${quote(value)}).`);
});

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
  run: (input, call) => readInbox(call, input.limit ?? ROWS, input.since),
  render: renderInbox,
});

export default [inbox];
