import { type Action, type ActionInfo, fields, integer, rest } from '../../core/action/index.js';
import type { Issuable } from './parents.js';

interface EventKind extends Pick<ActionInfo, 'needs'> {
  readonly subject: string;
  readonly tells: string;
  readonly details: string;
}

const EVENTS: EventKind[] = [
  { subject: 'label', tells: 'who added or removed which label', details: 'action label.name' },
  { subject: 'milestone', tells: 'who set or removed which milestone', details: 'action milestone.title' },
  { subject: 'state', tells: 'who closed or reopened it', details: 'state' },
];

export function eventActions({ domain, short, noun, path, params, keywords }: Issuable, kinds = EVENTS): Action[] {
  return kinds.flatMap(({ subject, tells, details, needs }) => {
    const common = {
      needs,
      keywords: `changes audit timeline ${keywords}`,
      show: fields(`id ${details} user.username created_at`),
    };
    return [
      rest({
        ...common,
        id: `${domain}.event_${short}_${subject}_list`,
        tool: `gitlab_${short}_${subject}_event_list`,
        knownAs: `history_${short}_${subject}_list`,
        kind: 'read',
        description: `List the ${subject} history of ${noun}: ${tells}, and when.`,
        route: `GET ${path}/resource_${subject}_events`,
        params,
        list: 'events',
      }),
      rest({
        ...common,
        id: `${domain}.event_${short}_${subject}_get`,
        tool: `gitlab_${short}_${subject}_event_get`,
        knownAs: `history_${short}_${subject}_get`,
        kind: 'read',
        description: `Get one ${subject} event of ${noun} by its id.`,
        route: `GET ${path}/resource_${subject}_events/:${subject}_event_id`,
        params: { ...params, [`${subject}_event_id`]: integer().required() },
      }),
    ];
  });
}
