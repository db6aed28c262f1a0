// Who may push and delete the packages, container repositories and container tags whose names match a pattern.
import {
  type Action,
  type ActionInfo,
  type Call,
  choice,
  confirmAny,
  fields,
  fillPath,
  inProject,
  integer,
  type JsonObject,
  objectsIn,
  type Param,
  type Params,
  quote,
  rest,
  text,
} from '../../core/action/index.js';

type RuleVerb = 'list' | 'create' | 'update' | 'delete';

interface RuleKind {
  readonly id: string;
  tool(verb: RuleVerb): string;
  readonly subject: string;
  readonly keywords: string;
  readonly route: `/${string}`;
  since(verb: RuleVerb): NonNullable<ActionInfo['needs']>['version'];
  /** What a rule matches. */
  readonly target: Params;
  readonly toDelete: Param<string, false>;
  /** How GitLab is told to unset a role. Absent where a rule must have both. */
  readonly unset?: { readonly as: null | '' };
}

const ROLES = ['maintainer', 'owner', 'admin'];
const [PUSH, DELETE] = ['minimum_access_level_for_push', 'minimum_access_level_for_delete'];

const KINDS: RuleKind[] = [
  {
    id: 'protection_rule',
    tool: (verb) => `gitlab_${verb}_package_protection_rule${verb === 'list' ? 's' : ''}`,
    subject: 'packages',
    keywords: 'protected npm maven pypi publish',
    route: '/projects/:project_id/packages/protection/rules',
    since: () => '17.6',
    target: {
      package_name_pattern: text('Such as @acme/*'),
      package_type: choice(['npm', 'maven', 'pypi', 'nuget', 'generic', 'helm', 'conan', 'cargo', 'terraform_module']),
    },
    toDelete: choice(['owner', 'admin']).needing({ version: '17.11' }),
    unset: { as: null },
  },
  {
    id: 'registry_rule',
    tool: (verb) => `gitlab_registry_protection_${verb}`,
    subject: 'container repositories',
    keywords: 'protected docker images',
    route: '/projects/:project_id/registry/protection/repository/rules',
    since: () => '17.8',
    target: { repository_path_pattern: text("Starts with the project's full path, such as team/app/prod-*") },
    toDelete: choice(ROLES).needing({ version: '17.10' }),
    unset: { as: '' },
  },
  {
    id: 'registry_tag_rule',
    tool: (verb) => `gitlab_registry_tag_protection_${verb}`,
    subject: 'container image tags',
    keywords: 'protected docker overwrite',
    route: '/projects/:project_id/registry/protection/tag/rules',
    since: (verb) => (verb === 'list' ? '18.7' : verb === 'create' ? '18.8' : '18.9'),
    target: { tag_name_pattern: text('A regular expression, such as ^v.*') },
    toDelete: choice(ROLES),
  },
];

const required = (params: Params): Params =>
  Object.fromEntries(Object.entries(params).map(([name, param]) => [name, param.required()]));

/** `none` unsets a role. */
function orNone(levels: Params): Params {
  const entries = Object.entries(levels).map(([name, { spec }]): [string, Param] => {
    const level = choice([...spec.enum!, 'none']).repliedAs(name);
    return [name, spec.needs?.[0] ? level.needing(spec.needs[0]) : level];
  });
  return Object.fromEntries(entries);
}

function ruleActions(kind: RuleKind): Action[] {
  const { subject, route, target, unset } = kind;
  const about = (verb: RuleVerb, words = ''): Pick<ActionInfo, 'id' | 'tool' | 'needs' | 'keywords'> => ({
    id: `package.${kind.id}_${verb}`,
    tool: kind.tool(verb),
    needs: { version: kind.since(verb), role: 'Maintainer' },
    keywords: `${words} ${kind.keywords}`,
  });
  const levels: Params = { [PUSH]: choice(ROLES), [DELETE]: kind.toDelete };
  const changes = { ...target, ...(unset ? orNone(levels) : levels) };
  const one = { ...inProject, rule_id: integer().required() };
  const show = fields(['id', ...Object.keys(changes)].join(' '));

  return [
    rest({
      ...about('list'),
      kind: 'read',
      description: `List the protection rules for a project's ${subject}: who may push and delete them.`,
      route: `GET ${route}`,
      params: inProject,
      list: 'rules',
      paging: 'none',
      show,
    }),
    rest({
      ...about('create', 'add restrict'),
      kind: 'write',
      description: `Protect ${subject} with a rule, so that only a role and above may push or delete those that match.`,
      route: `POST ${route}`,
      params: { ...inProject, ...required(target), ...(unset ? levels : required(levels)) },
      atLeastOne: unset && [[PUSH, DELETE]],
      show,
    }),
    rest({
      ...about('update', 'edit'),
      kind: 'write',
      confirms: true,
      description: `Change the pattern or the roles of a protection rule for ${subject}.`,
      route: `PATCH ${route}/:rule_id`,
      params: { ...one, ...changes },
      atLeastOne: [Object.keys(changes)],
      async prepare(input: JsonObject, call) {
        await confirmLoosening(call, kind, input);
        return Object.fromEntries(
          [PUSH, DELETE].filter((name) => input[name] === 'none').map((name) => [name, unset?.as]),
        );
      },
      show,
    }),
    rest({
      ...about('delete', 'remove unprotect'),
      kind: 'destructive',
      description: `Delete a protection rule for ${subject}.`,
      route: `DELETE ${route}/:rule_id`,
      params: one,
    }),
  ];
}

async function confirmLoosening(call: Call, { route, target, subject }: RuleKind, input: JsonObject): Promise<void> {
  const rules = await call.gitlab.page(fillPath(route, input));
  const rule = objectsIn(rules).find(({ id }) => id === input.rule_id);
  if (!rule) return;
  const changed = (name: string): boolean => input[name] !== undefined && input[name] !== rule[name];
  const lowers = (name: string): boolean =>
    changed(name) && ROLES.indexOf(input[name] as string) < ROLES.indexOf(rule[name] as string);
  await confirmAny(call, [
    ...Object.keys(target).map(
      (name) => changed(name) && `stop protecting the ${subject} that only ${quote(rule[name])} matches`,
    ),
    lowers(PUSH) && `let more people push these ${subject}`,
    lowers(DELETE) && `let more people delete these ${subject}`,
  ]);
}

export const protectionRules = KINDS.flatMap(ruleActions);
