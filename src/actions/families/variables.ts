import {
  type Action,
  type Call,
  choice,
  fields,
  fillPath,
  flag,
  type JsonObject,
  type Params,
  rest,
  revealParam,
  text,
} from '../../core/action/index.js';
import type { Variable } from '../entities/variable.js';
import type { Container } from './containers.js';
import { confirmExposure, refuseOtherScope, undoIfExposed } from './variable-guards.js';

const variableView = fields('key value variable_type environment_scope protected masked hidden raw description');

const key = text()
  .required()
  .reading((name) => name.trim());

const attributes = {
  variable_type: choice(['env_var', 'file']),
  protected: flag('Only for protected branches and tags'),
  masked: flag('Hidden in job logs; needs one line of 8 or more characters'),
  raw: flag('Do not expand $REFERENCES in the value'),
};

/** One key may exist once for each scope. GitLab picks among them by `filter`; its `environment_scope` would set one. */
const scopeFilter = text('Picks among variables with this key')
  .sentAs('filter')
  .encoded((scope) => ({ environment_scope: scope }));

interface VariableFamily {
  /** What the ids start with, before `list` and the rest. */
  readonly id: string;
  /** What the tools' names start with. */
  readonly tool: string;
  /** Left out for the instance's variables, which have no scopes. */
  readonly container?: Container;
}

export function variableActions({ id, tool, container }: VariableFamily): Action[] {
  const named = (name: string): { id: string; tool: string } => ({ id: id + name, tool: tool + name });
  const route = `${container?.route ?? '/admin/ci'}/variables` as const;
  const owner = container ? `a ${container.noun}` : 'the whole instance (administrators only)';
  const one: Params = { ...container?.params, key, ...(container && { environment_scope: scopeFilter }) };
  const isGroup = container?.noun === 'group';
  const description = text()
    .keepingEmpty()
    .needing({ version: container ? '16.2' : '16.8' });
  const scope = isGroup ? text().needing({ tier: 'Premium' }) : text();
  const inScope = async (input: JsonObject, call: Call): Promise<JsonObject> => {
    if (isGroup) await refuseOtherScope(route, input, call);
    return {};
  };
  const changes: Params = {
    value: text().secret().keepingEmpty(),
    description,
    ...attributes,
    ...(container && { new_environment_scope: scope.described('Moves it to this scope').sentAs('environment_scope') }),
  };
  return [
    rest({
      ...named('list'),
      everyday: container?.noun === 'project',
      kind: 'read',
      description: `List the CI/CD variables of ${owner}. Values are shown only with reveal.`,
      keywords: 'secrets',
      usesWith: { reveal: named('get').id },
      route: `GET ${route}`,
      params: { ...container?.params, ...revealParam },
      list: 'variables',
      show: variableView,
      secrets: ['value'],
    }),
    rest({
      ...named('get'),
      kind: 'read',
      description: `Get one CI/CD variable of ${owner}. Its value is shown only with reveal.`,
      keywords: 'secret read value',
      route: `GET ${route}/:key`,
      params: { ...one, ...revealParam },
      prepare: inScope,
      show: variableView,
      secrets: ['value'],
    }),
    rest({
      ...named('create'),
      everyday: container?.noun === 'project',
      kind: 'write',
      description: `Add a CI/CD variable to ${owner}.`,
      keywords: 'secret set store new available',
      route: `POST ${route}`,
      params: {
        ...container?.params,
        key,
        value: text().secret().keepingEmpty().required(),
        description,
        ...attributes,
        ...(container && {
          masked_and_hidden: flag('Masked, and nobody can ever read the value back')
            .needing({ version: '17.4' })
            .repliedAs('hidden'),
          // The default needs no tier.
          environment_scope: scope
            .described('Default *')
            .reading((name) => (isGroup && name === '*' ? undefined : name)),
        }),
      },
      // Where GitLab ignores the one, the value is at least masked.
      prepare: (input: JsonObject) => (input.masked_and_hidden ? { masked: true } : {}),
      reshape: (created: Variable | undefined, input, call) => undoIfExposed(route, created, input, call),
      show: variableView,
      secrets: ['value'],
    }),
    rest({
      ...named('update'),
      kind: 'write',
      description: `Change the value or settings of a CI/CD variable of ${owner}.`,
      keywords: 'secret edit rotate mask protect',
      route: `PUT ${route}/:key`,
      params: { ...one, ...changes },
      atLeastOne: [Object.keys(changes)],
      confirms: true,
      async prepare(input: JsonObject, call) {
        await inScope(input, call);
        // Without a filter, GitLab changes any one of a group's variables with this key. Its read refuses to guess.
        if (isGroup && !input.environment_scope) await call.gitlab.get(fillPath(`${route}/:key`, input));
        await confirmExposure(route, input, call);
        return {};
      },
      show: variableView,
      secrets: ['value'],
    }),
    rest({
      ...named('delete'),
      kind: 'destructive',
      description: `Delete a CI/CD variable of ${owner}.`,
      keywords: 'secret remove unset',
      route: `DELETE ${route}/:key`,
      params: one,
      prepare: inScope,
    }),
  ];
}
