// For whom a feature flag is on. GitLab is strict about a strategy's form, and adds any that comes without an id.
import {
  ActionError,
  choice,
  flag,
  freeForm,
  type InputOf,
  integer,
  type JsonObject,
  list,
  object,
  text,
} from '../../core/action/index.js';
import type { FeatureFlag } from '../entities/feature-flag.js';

/** By strategy, the parameters that GitLab demands and that its own form fills in. */
const DEFAULTS: Readonly<Record<string, JsonObject>> = {
  default: {},
  flexibleRollout: { groupId: 'default', stickiness: 'default' },
  gradualRolloutUserId: { groupId: 'default' },
  userWithId: {},
  gitlabUserList: {},
};

const name = choice(Object.keys(DEFAULTS), 'default is all users');
const environment_scope = text('Such as production, review/* or *');
const common = {
  parameters: freeForm('flexibleRollout: rollout (percent). gradualRolloutUserId: percentage. userWithId: userIds'),
  user_list_id: integer("For gitlabUserList: the list's id, not its iid"),
};

const change = {
  id: integer('Changes this one; without it, one is added'),
  name,
  ...common,
  scopes: list(object({ id: integer(), environment_scope, _destroy: flag() })),
  _destroy: flag('Removes it'),
};

export const newStrategies = list(
  object({
    name: name.required(),
    ...common,
    scopes: list(object({ environment_scope: environment_scope.required() })),
  }),
);

export const strategyChanges = list(object(change), 'Those not named stay').confirming(
  (changes) => changes.some(({ _destroy }) => _destroy) && 'delete a strategy of the flag',
);

type StrategyChange = InputOf<typeof change>;

/** As GitLab takes them: all parameters of the strategy, each as text. */
export function completeStrategies(
  changes: StrategyChange[] | undefined,
  { strategies = [] }: FeatureFlag = {},
): StrategyChange[] | undefined {
  return changes?.map((given) => {
    const stored = strategies.find(({ id }) => id === given.id);
    if (given.id === undefined) refuseTwin(given, strategies, changes);
    const kind = given.name ?? stored?.name ?? '';
    const isSameKind = stored?.name === kind;
    if (!given.parameters && (isSameKind || !stored)) return given;
    const parameters = Object.entries({ ...DEFAULTS[kind], ...(isSameKind && stored.parameters), ...given.parameters });
    return {
      ...given,
      parameters: Object.fromEntries(parameters.map(([key, value]) => [key, [value].flat().join(',')])),
    };
  });
}

/** A flag is on wherever any strategy matches, so a second rollout beside the first could never lower it. */
function refuseTwin(
  added: StrategyChange,
  stored: NonNullable<FeatureFlag['strategies']>,
  changes: StrategyChange[],
): void {
  if (added.name !== 'flexibleRollout' && added.name !== 'gradualRolloutUserId') return;
  const environments = new Set(added.scopes?.map((scope) => scope.environment_scope));
  const twin = stored.find(
    ({ id, name, scopes = [] }) =>
      name === added.name &&
      changes.every((each) => each.id !== id) &&
      (environments.size === 0 || scopes.some((scope) => environments.has(scope.environment_scope))),
  );
  if (twin)
    throw new ActionError(
      'input',
      `The flag has a ${twin.name} strategy there already, and GitLab would add a second. To change it, give its id: ${twin.id}.`,
    );
}
