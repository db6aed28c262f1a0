import {
  type Call,
  choice,
  fields,
  fillPath,
  flag,
  inProject,
  listed,
  rest,
  storedAt,
  text,
} from '../../core/action/index.js';
import type { FeatureFlag } from '../entities/feature-flag.js';
import { completeStrategies, newStrategies, strategyChanges } from './strategies.js';

const FLAGS = '/projects/:project_id/feature_flags';
const FLAG = `${FLAGS}/:name` as const;

const needs = { role: 'Developer' } as const;
const one = { ...inProject, name: text().required() };
const show = fields(`
  name description active updated_at strategies.id strategies.name strategies.parameters strategies.scopes
  strategies.user_list.id strategies.user_list.name`);

const changes = {
  active: flag(),
  new_name: text()
    .sentAs('name')
    .confirming(() => 'rename the flag, which turns it off for all code that asks for the old name'),
  description: text().keepingEmpty(),
  strategies: strategyChanges,
};

export const flagActions = [
  rest({
    id: 'feature_flags.feature_flag_list',
    tool: 'gitlab_feature_flag_list',
    kind: 'read',
    needs,
    description: "List a project's feature flags, and whether each is on.",
    keywords: 'toggles unleash',
    route: `GET ${FLAGS}`,
    params: { ...inProject, scope: choice(['enabled', 'disabled']) },
    list: 'feature_flags',
    show: fields('name active description updated_at'),
  }),
  rest({
    id: 'feature_flags.feature_flag_get',
    tool: 'gitlab_feature_flag_get',
    kind: 'read',
    needs,
    description: "Get a project's feature flag with its strategies: for whom it is on, and in which environments.",
    keywords: 'toggle rollout percentage enabled',
    route: `GET ${FLAG}`,
    params: one,
    show,
  }),
  rest({
    id: 'feature_flags.feature_flag_create',
    tool: 'gitlab_feature_flag_create',
    kind: 'write',
    needs,
    description: 'Create a feature flag in a project, with the strategies that roll it out.',
    keywords: 'new toggle unleash',
    route: `POST ${FLAGS}`,
    params: {
      ...one,
      description: text(),
      active: flag('Default true'),
      strategies: newStrategies,
      version: choice(['new_version_flag']),
    },
    prepare: ({ strategies }) => ({ strategies: completeStrategies(strategies) }),
    reshape: noteIdle,
    show,
  }),
  rest({
    id: 'feature_flags.feature_flag_update',
    tool: 'gitlab_feature_flag_update',
    kind: 'write',
    needs,
    description: "Turn a project's feature flag on or off, or change its rollout strategies, name or description.",
    keywords: 'enable disable toggle percentage kill switch roll out percent ramp',
    route: `PUT ${FLAG}`,
    params: { ...one, ...changes },
    atLeastOne: [Object.keys(changes)],
    async prepare(input, call) {
      if (!input.strategies) return {};
      const stored = await storedAt<FeatureFlag>(call, fillPath(FLAG, input));
      const others = stored?.strategies?.filter(({ id }) => input.strategies?.every((given) => given.id !== id)) ?? [];
      if (others.length > 0 && input.strategies.every(({ id }) => id === undefined))
        call.note(
          `Its other strategies still apply: ${listed(
            others.map(({ id, name }) => `${name} (id ${id})`),
            10,
          )}.`,
        );
      return { strategies: completeStrategies(input.strategies, stored) };
    },
    reshape: noteIdle,
    show,
  }),
  rest({
    id: 'feature_flags.feature_flag_delete',
    tool: 'gitlab_feature_flag_delete',
    kind: 'destructive',
    needs,
    description: 'Delete a feature flag from a project.',
    keywords: 'remove toggle',
    route: `DELETE ${FLAG}`,
    params: one,
    show: fields('name'),
  }),
];

function noteIdle(stored: FeatureFlag | undefined, _input: unknown, call: Call): FeatureFlag | undefined {
  if (stored?.active && stored.strategies?.every(({ scopes }) => !scopes?.length))
    call.note('It is active, but on for nobody until it has a strategy with an environment in its scopes.');
  return stored;
}
