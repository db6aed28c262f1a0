import {
  confirmAny,
  fields,
  fillPath,
  inProject,
  integer,
  list,
  listed,
  quote,
  rest,
  storedAt,
  text,
} from '../../core/action/index.js';
import type { FlagUserList } from '../entities/feature-flag.js';

const LISTS = '/projects/:project_id/feature_flags_user_lists';
const LIST = `${LISTS}/:user_list_iid` as const;

const needs = { role: 'Developer' } as const;
const one = { ...inProject, user_list_iid: integer().required() };
const show = fields('id iid name user_xids');

/** GitLab refuses a space beside a comma, and an id that comes twice. */
const idsIn = (texts: readonly string[]): string[] => [
  ...new Set(texts.flatMap((each) => each.split(',').map((id) => id.trim())).filter(Boolean)),
];

const user_xids = list(text().takingId(), "The users' ids in your application; the whole set").encoded((ids) =>
  idsIn(ids).join(','),
);

export const userListActions = [
  rest({
    id: 'feature_flags.ff_user_list_list',
    tool: 'gitlab_ff_user_list_list',
    kind: 'read',
    needs,
    description: "List the user lists that a project's feature flags can target.",
    keywords: 'beta testers cohorts',
    route: `GET ${LISTS}`,
    params: { ...inProject, search: text() },
    list: 'user_lists',
    show: fields('id iid name updated_at'),
  }),
  rest({
    id: 'feature_flags.ff_user_list_get',
    tool: 'gitlab_ff_user_list_get',
    kind: 'read',
    needs,
    description: 'Get a feature flag user list, with the ids of its users.',
    route: `GET ${LIST}`,
    params: one,
    show,
  }),
  rest({
    id: 'feature_flags.ff_user_list_create',
    tool: 'gitlab_ff_user_list_create',
    kind: 'write',
    needs,
    description: 'Create a user list for feature flags to target.',
    keywords: 'beta testers cohort',
    route: `POST ${LISTS}`,
    params: { ...inProject, name: text().required(), user_xids: user_xids.required() },
    show,
  }),
  rest({
    id: 'feature_flags.ff_user_list_update',
    tool: 'gitlab_ff_user_list_update',
    kind: 'write',
    confirms: true,
    needs,
    description: 'Rename a feature flag user list, or replace its users.',
    keywords: 'edit add beta testers',
    route: `PUT ${LIST}`,
    params: { ...one, name: text(), user_xids },
    atLeastOne: [['name', 'user_xids']],
    async prepare(input, call) {
      if (!input.user_xids) return {};
      const kept = new Set(idsIn(input.user_xids));
      const stored = await storedAt<FlagUserList>(call, fillPath(LIST, input));
      const dropped = idsIn([stored?.user_xids ?? '']).filter((id) => !kept.has(id));
      await confirmAny(call, [dropped.length > 0 && `take ${listed(dropped.map(quote), 5)} off the list`]);
      return {};
    },
    show,
  }),
  rest({
    id: 'feature_flags.ff_user_list_delete',
    tool: 'gitlab_ff_user_list_delete',
    kind: 'destructive',
    needs,
    description: 'Delete a feature flag user list that no strategy uses.',
    keywords: 'remove',
    route: `DELETE ${LIST}`,
    params: one,
  }),
];
