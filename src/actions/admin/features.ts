// The flags of GitLab's own code, not those that a project keeps for its application.
import { choice, fields, flag, type JsonObject, objectsIn, quote, rest, text } from '../../core/action/index.js';
import { ADMINISTRATOR as needs } from '../params/needs.js';
import { isNamedLike, nameSearch } from './name-search.js';

const targets = {
  user: text('Usernames, with commas between'),
  group: text('Full paths, likewise'),
  namespace: text('Full paths'),
  project: text('Full paths'),
  repository: text('Such as team/app.git'),
  feature_group: text(),
};
const TARGETS = Object.keys(targets) as (keyof typeof targets)[];

const featureView = fields('name state gates');

/** By name, since rows of `key` and `value` would be taken for CI/CD variables and lose their values. */
function withGates(feature: JsonObject): JsonObject {
  const gates = objectsIn(feature.gates).map(({ key, value }) => [String(key), value] as const);
  return { ...feature, gates: Object.fromEntries(gates) };
}

function matching(rows: unknown, { search }: { search?: string }, each = (row: JsonObject) => row): unknown {
  if (!Array.isArray(rows)) return rows;
  return objectsIn(rows)
    .filter(({ name }) => isNamedLike(name, search))
    .map(each);
}

export const featureActions = [
  rest({
    id: 'admin.feature_list',
    tool: 'gitlab_list_features',
    kind: 'read',
    needs,
    description: "List which of GitLab's own feature flags have been set on this instance, and for whom.",
    keywords: 'flipper gates',
    route: 'GET /features',
    params: nameSearch,
    reshape: (rows, input) => matching(rows, input, withGates),
    list: 'features',
    paging: 'none',
    show: featureView,
  }),
  rest({
    id: 'admin.feature_list_definitions',
    tool: 'gitlab_list_feature_definitions',
    kind: 'read',
    needs,
    description: "List the definitions of GitLab's own feature flags: all that this version has, with their defaults.",
    route: 'GET /features/definitions',
    params: nameSearch,
    reshape: (rows, input) => matching(rows, input),
    list: 'definitions',
    paging: 'none',
    show: fields('name type default_enabled milestone'),
  }),
  rest({
    id: 'admin.feature_set',
    tool: 'gitlab_set_feature_flag',
    kind: 'write',
    confirms: true,
    needs,
    description:
      "Turn one of GitLab's own feature flags on or off, for the instance or some users, groups or projects.",
    keywords: 'enable disable flipper gate experimental instance',
    route: 'POST /features/:name',
    params: {
      name: text().required(),
      value: text('"true", "false", or a percentage').takingId().required(),
      key: choice(['percentage_of_actors', 'percentage_of_time'], 'What a percentage is of; default time'),
      ...targets,
      force: flag("Skip GitLab's check of the name"),
    },
    atMostOne: TARGETS.map((target) => ['key', target]),
    async prepare(input, call) {
      if (TARGETS.some((target) => input[target])) return {};
      // Turning it off for all also clears every gate.
      const loss = /^(false|0|0\.0)$/.test(input.value) ? ', and forget for whom it was on' : '';
      await call.confirm(`set ${quote(input.name)} to ${quote(input.value)} for the whole instance${loss}`);
      return {};
    },
    reshape: (feature: JsonObject | undefined) => feature && withGates(feature),
    show: featureView,
  }),
  rest({
    id: 'admin.feature_delete',
    tool: 'gitlab_delete_feature_flag',
    kind: 'destructive',
    needs,
    description: "Reset one of GitLab's own feature flags to its default, forgetting for whom it was set.",
    keywords: 'remove flipper gate',
    route: 'DELETE /features/:name',
    params: { name: text().required() },
  }),
];
