import { ActionError, choice, fields, flag, rest, text } from '../../core/action/index.js';
import { currentUser, userAsNamed, username, userParam, withUserInPath } from '../params/lookups.js';
import { sorting } from '../params/sorting.js';
import { userRowView, userStatusView } from '../entities/user.js';
import { pastTime } from '../params/time.js';

const userView = [...userRowView, ...fields('public_email bot job_title organization location created_at web_url')];

const current = {
  tool: 'gitlab_user_current',
  kind: 'read',
  route: 'GET /user',
  reach: 'open',
  params: {},
  show: [...userView, 'email', 'is_admin'],
} as const;

/** For anyone else, GitLab ignores these and lists all users. */
const adminFilters = {
  admins: flag('Only true filters'),
  two_factor: choice(['enabled', 'disabled']),
  without_projects: flag(),
  created_after: pastTime('ISO 8601'),
  created_before: pastTime(),
};

export const userActions = [
  // Both ids share one individual tool, which takes the description of the second.
  rest({ ...current, id: 'user.me', description: 'Another name for user.current.', uses: ['user.current'] }),
  rest({
    ...current,
    id: 'user.current',
    everyday: true,
    description: 'Get the signed-in user, whom the token belongs to.',
    keywords: 'who am I whoami me my account profile authenticated logged signed in as which account logged in',
  }),
  rest({
    id: 'user.get',
    tool: 'gitlab_get_user',
    kind: 'read',
    description: "Get a user's profile, by id or username.",
    keywords: 'who is details',
    route: 'GET /users/:user_id',
    reach: 'open',
    params: { user_id: userParam.required() },
    show: userView,
  }),
  rest({
    id: 'user.list',
    tool: 'gitlab_list_users',
    kind: 'read',
    description: "List the instance's users, or look one up by name, username or public email.",
    keywords: 'accounts people admins blocked external all deactivated',
    route: 'GET /users',
    reach: 'open',
    params: {
      search: text(),
      username: username().described('Exact username'),
      active: flag('Only true filters'),
      blocked: flag('Only true filters'),
      external: flag('Only true filters'),
      exclude_external: flag(),
      exclude_internal: flag("Leave out GitLab's own bots"),
      without_project_bots: flag(),
      ...adminFilters,
      ...sorting('id', 'name', 'username', 'created_at', 'updated_at'),
    },
    async prepare(input, call) {
      const [filter] = Object.entries(input).find(([name, value]) => value && name in adminFilters) ?? [];
      if (!filter || (await currentUser(call)).is_admin) return {};
      throw new ActionError('refused', `GitLab applies ${filter} only for administrators. Leave it out.`);
    },
    reshape(rows: unknown[] | undefined, { blocked }, call) {
      if (blocked && rows?.length === 0) call.note('GitLab lists blocked users only for administrators.');
      return rows;
    },
    list: 'users',
    paging: 'keyset',
    show: userRowView,
  }),
  rest({
    id: 'user.get_status',
    tool: 'gitlab_get_user_status',
    kind: 'read',
    description: "Get a user's status message, and whether they are busy.",
    keywords: 'away available vacation out of office ooo',
    route: 'GET /users/:user_id/status',
    reach: 'open',
    params: { user_id: userAsNamed.required() },
    prepare: withUserInPath,
    show: userStatusView,
  }),
  rest({
    id: 'user.set_status',
    tool: 'gitlab_set_user_status',
    kind: 'write',
    description: 'Replace your own status message. What you leave out is cleared.',
    keywords: 'my busy away vacation out of office',
    route: 'PUT /user/status',
    params: {
      message: text('Up to 100 characters'),
      emoji: text('Its name, such as coffee').reading((name) => name.trim().replace(/^:|:$/g, '')),
      availability: choice(['busy', 'not_set']),
      clear_status_after: choice(['30_minutes', '3_hours', '8_hours', '1_day', '3_days', '7_days', '30_days']),
    },
    show: userStatusView,
  }),
];
