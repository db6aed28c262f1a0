import { type Action, type ActionInfo, fields, rest } from '../../core/action/index.js';
import type { Container } from './containers.js';
import { oneMilestone } from './milestones.js';

export function burndownAction(container: Container, names: Pick<ActionInfo, 'id' | 'tool'>): Action {
  return rest({
    ...names,
    ...oneMilestone(container),
    kind: 'read',
    needs: { tier: 'Premium' },
    description: `List the burndown events of a ${container.noun}'s milestone: when its issues were created, closed or reopened, with their weights.`,
    keywords: 'chart burnup sprint progress velocity',
    route: `GET ${container.route}/milestones/:milestone_id/burndown_events`,
    explain: { 405: () => 'Burndown charts need GitLab Premium.' },
    reshape(events: { created_at: string }[] | undefined, _input, call) {
      if (!Array.isArray(events)) return events;
      if (events.length === 0)
        call.note('A milestone has burndown events only with a start date, a due date and issues.');
      // GitLab gives them issue by issue.
      return [...events].sort((one, other) => Date.parse(one.created_at) - Date.parse(other.created_at));
    },
    list: 'events',
    paging: 'none',
    show: fields('created_at action weight'),
  });
}
