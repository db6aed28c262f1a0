import { type Action, fields, flag, type Params, rest, text } from '../../core/action/index.js';
import type { Container } from './containers.js';

const labelRow = fields(`
  id name color description priority is_project_label open_issues_count closed_issues_count open_merge_requests_count`);
export const labelView = [...labelRow, 'subscribed', 'archived'];

export const labelParam = { label_id: text('Label id or name').required() };

const color = text('#RRGGBB or a CSS color name').reading((value) => value.trim().replace(/^(?=[\da-f]{6}$)/i, '#'));

export interface LabelFamily {
  /** What the ids start with, before `_list` and the rest. */
  readonly id: string;
  /** What the tools' names start with. */
  readonly tool: string;
  /** Further parameters of the list. */
  readonly filters?: Params;
  /** Further attributes of a label. */
  readonly attributes?: Params;
}

export function labelActions({ noun, route, params }: Container, family: LabelFamily): Action[] {
  const named = (name: string): { id: string; tool: string } => ({
    id: `${family.id}_${name}`,
    tool: `${family.tool}_${name}`,
  });
  const one = { ...params, ...labelParam };
  const changes = {
    new_name: text(),
    color,
    description: text().keepingEmpty(),
    archived: flag(),
    ...family.attributes,
  };
  return [
    rest({
      ...named('list'),
      everyday: noun === 'project',
      kind: 'read',
      description: `List the labels that a ${noun} can use on issues and merge requests.`,
      route: `GET ${route}/labels`,
      params: {
        ...params,
        search: text(),
        with_counts: flag('Count issues and merge requests'),
        include_ancestor_groups: flag('Default true'),
        ...family.filters,
      },
      list: 'labels',
      show: labelRow,
    }),
    rest({
      ...named('get'),
      kind: 'read',
      description: `Get one ${noun} label.`,
      route: `GET ${route}/labels/:label_id`,
      params: one,
      show: labelView,
    }),
    rest({
      ...named('create'),
      kind: 'write',
      description: `Create a ${noun} label.`,
      keywords: 'new define',
      route: `POST ${route}/labels`,
      params: {
        ...params,
        name: text().required(),
        color: color.required(),
        description: text(),
        ...family.attributes,
      },
      show: labelView,
    }),
    rest({
      ...named('update'),
      kind: 'write',
      description: `Rename a ${noun} label, or change its color or description.`,
      keywords: 'edit colour archive',
      route: `PUT ${route}/labels/:label_id`,
      params: { ...one, ...changes },
      atLeastOne: [Object.keys(changes)],
      show: labelView,
    }),
    rest({
      ...named('delete'),
      kind: 'destructive',
      description: `Delete a ${noun} label. Every issue and merge request loses it.`,
      route: `DELETE ${route}/labels/:label_id`,
      params: one,
    }),
    rest({
      ...named('subscribe'),
      kind: 'write',
      description: `Subscribe to a ${noun} label, to be notified when it is applied.`,
      keywords: 'watch follow notifications',
      route: `POST ${route}/labels/:label_id/subscribe`,
      params: one,
      show: labelView,
    }),
    rest({
      ...named('unsubscribe'),
      kind: 'write',
      description: `Unsubscribe from a ${noun} label's notifications.`,
      keywords: 'unwatch unfollow mute stop',
      route: `POST ${route}/labels/:label_id/unsubscribe`,
      params: one,
      show: labelView,
    }),
  ];
}
