import {
  type Action,
  ActionError,
  type Call,
  fields,
  fillPath,
  flag,
  type JsonObject,
  type Params,
  quote,
  rest,
  text,
  unlessMissing,
} from '../../core/action/index.js';
import type { Label } from '../entities/label.js';
import { type Container, namer, type Prefixes } from './containers.js';

const labelRow = fields(`
  id name color description priority is_project_label open_issues_count closed_issues_count open_merge_requests_count`);
export const labelView = [...labelRow, 'subscribed', 'archived'];

export const labelParam = { label_id: text('Label id or name').required() };

const color = text('#RRGGBB or a CSS color name').reading((value) => value.trim().replace(/^(?=[\da-f]{6}$)/i, '#'));

interface LabelFamily extends Prefixes {
  /** Further parameters of the list. */
  readonly filters?: Params;
  /** Further attributes of a label. */
  readonly attributes?: Params;
}

/** GitLab first tries a name as an id, by its leading digits: `2fa` finds label 2. */
const READS_AS_ID = /^\s*[+-]?\d+\D/;

/** The labels with exactly that name. A project and its groups may each have one. */
export async function labelsNamed(
  { route }: Container,
  input: JsonObject,
  call: Call,
  query?: JsonObject,
): Promise<Label[]> {
  const labels: Label[] = [];
  for await (const label of call.gitlab.all<Label>(fillPath(`${route}/labels`, input), {
    ...query,
    search: input.label_id,
  }))
    if (label.name === input.label_id) labels.push(label);
  return labels;
}

/** For a `prepare`: the id of a label whose name GitLab would misread. */
async function namedLabel(
  container: Container,
  input: JsonObject,
  call: Call,
  query?: JsonObject,
): Promise<JsonObject> {
  if (!READS_AS_ID.test(input.label_id as string)) return {};
  const [label] = await labelsNamed(container, input, call, query);
  if (!label) throw new ActionError('input', `No label is named ${quote(input.label_id)}.`);
  return { label_id: label.id };
}

/**
 * For the `prepare` of a write: the id of the container's own label. Asked to change a label, GitLab also takes
 * that of a project's group, or of a group's projects.
 */
export async function ownLabel(container: Container, input: JsonObject, call: Call): Promise<JsonObject> {
  const isGroup = container.noun === 'group';
  const query = isGroup ? { include_ancestor_groups: false } : {};
  const named = { ...input, ...(await namedLabel(container, input, call, query)) };
  const found = await call.gitlab.get<Label>(fillPath(`${container.route}/labels/:label_id`, named), query);
  if (isGroup || found.is_project_label) return { label_id: found.id };
  const namesakes = found.name === input.label_id ? await unlessMissing(labelsNamed(container, input, call)) : [];
  const own = namesakes?.find((label) => label.is_project_label);
  if (own) return { label_id: own.id };
  const advice = 'If that is meant, use group.group_label_update or group.group_label_delete.';
  throw new ActionError(
    'refused',
    `${quote(found.name)} is a label of the group, so this would change it for all its projects. ${advice}`,
  );
}

export function labelActions(container: Container, family: LabelFamily): Action[] {
  const { noun, route, params } = container;
  const byName = (input: JsonObject, call: Call): Promise<JsonObject> => namedLabel(container, input, call);
  const named = namer(family);
  const one = { ...params, ...labelParam };
  const changes = {
    new_name: text(),
    color,
    description: text().keepingEmpty(),
    archived: flag().needing({ version: '18.3' }),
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
      prepare: byName,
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
      // A label's priority is the project's own, whoever owns the label.
      prepare: (input: JsonObject, call) =>
        Object.keys(changes).some((name) => name !== 'priority' && input[name] !== undefined)
          ? ownLabel(container, input, call)
          : byName(input, call),
      show: labelView,
    }),
    rest({
      ...named('delete'),
      kind: 'destructive',
      description: `Delete a ${noun} label. Every issue and merge request loses it.`,
      route: `DELETE ${route}/labels/:label_id`,
      params: one,
      prepare: (input, call) => ownLabel(container, input, call),
    }),
    rest({
      ...named('subscribe'),
      kind: 'write',
      description: `Subscribe to a ${noun} label, to be notified when it is applied.`,
      keywords: 'watch follow notifications tell me whenever',
      route: `POST ${route}/labels/:label_id/subscribe`,
      params: one,
      prepare: byName,
      show: labelView,
    }),
    rest({
      ...named('unsubscribe'),
      kind: 'write',
      description: `Unsubscribe from a ${noun} label's notifications.`,
      keywords: 'unwatch unfollow mute stop',
      route: `POST ${route}/labels/:label_id/unsubscribe`,
      params: one,
      prepare: byName,
      show: labelView,
    }),
  ];
}
