import { type Action, choice, fields, flag, list, type Params, rest, text } from '../../core/action/index.js';
import { type Container, GROUP, PROJECT } from '../families/containers.js';
import { issue } from '../families/parents.js';
import { eventActions } from '../families/resource-events.js';
import { pastTime } from '../params/time.js';

const needs = { tier: 'Premium' } as const;

/** GitLab answers with a number. */
const STATES: Readonly<Record<number, string>> = { 1: 'upcoming', 2: 'current', 3: 'closed' };

function iterationList({ noun, route, params }: Container, more: Params = {}): Action {
  return rest({
    id: `issue.iteration_list_${noun}`,
    tool: `gitlab_list_${noun}_iterations`,
    topic: '',
    kind: 'read',
    needs,
    description: `List a ${noun}'s iterations (sprints) with their dates. For the one under way, pass state: current.`,
    keywords: 'next upcoming active timebox',
    route: `GET ${route}/iterations`,
    params: {
      ...params,
      state: choice(['opened', 'upcoming', 'current', 'closed', 'all']),
      search: text('In the title, which the iterations of a cadence often lack'),
      in: list(choice(['title', 'cadence_title']), 'Where to search'),
      include_ancestors: flag('Default true'),
      ...more,
      updated_after: pastTime('ISO 8601'),
      updated_before: pastTime('ISO 8601'),
    },
    reshape: (rows: { state: number }[] | undefined) =>
      Array.isArray(rows) ? rows.map((row) => ({ ...row, state: STATES[row.state] ?? row.state })) : rows,
    list: 'iterations',
    show: fields('id iid title state start_date due_date group_id web_url'),
  });
}

export default [
  iterationList(PROJECT),
  iterationList(GROUP, { include_descendants: flag().needing({ version: '16.7' }) }),
  ...eventActions(issue, [
    {
      subject: 'iteration',
      tells: 'who moved it into or out of which sprint',
      details: 'action iteration.id iteration.title iteration.start_date iteration.due_date',
      needs,
    },
    { subject: 'weight', tells: 'who set which weight (story points)', details: 'weight', needs },
  ]),
];
