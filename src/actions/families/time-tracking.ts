import { type Action, rest, text } from '../../core/action/index.js';
import { workTime } from '../params/duration.js';
import type { Issuable } from './parents.js';

type TimeVerb = 'estimate' | 'resetEstimate' | 'spend' | 'resetSpent';

const DURATION = 'Such as 3h30m or 1w2d; a day is 8h, a week 5d';

export function timeActions(
  { domain, noun, path, params, keywords }: Issuable,
  stats: { id: string; tool?: string },
  tools: Partial<Record<TimeVerb, string>> = {},
): Action[] {
  const common = { params, keywords: `time tracking hours days ${keywords}` };
  return [
    rest({
      ...common,
      ...stats,
      kind: 'read',
      description: `Get the time estimate and the total time spent on ${noun}.`,
      route: `GET ${path}/time_stats`,
    }),
    rest({
      ...common,
      id: `${domain}.time_estimate_set`,
      tool: tools.estimate,
      kind: 'write',
      description: `Set the time estimate of ${noun}.`,
      route: `POST ${path}/time_estimate`,
      params: { ...params, duration: workTime('estimate', DURATION).required() },
    }),
    rest({
      ...common,
      id: `${domain}.time_estimate_reset`,
      tool: tools.resetEstimate,
      kind: 'write',
      description: `Clear the time estimate of ${noun}.`,
      route: `POST ${path}/reset_time_estimate`,
    }),
    rest({
      ...common,
      id: `${domain}.spent_time_add`,
      tool: tools.spend,
      knownAs: 'time_add',
      kind: 'write',
      description: `Log time spent working on ${noun}.`,
      route: `POST ${path}/add_spent_time`,
      params: { ...params, duration: workTime('spent', `${DURATION}; -1h subtracts`).required(), summary: text() },
    }),
    rest({
      ...common,
      id: `${domain}.spent_time_reset`,
      tool: tools.resetSpent,
      knownAs: 'time_reset',
      kind: 'write',
      description: `Reset the time logged on ${noun} to zero.`,
      route: `POST ${path}/reset_spent_time`,
    }),
  ];
}
