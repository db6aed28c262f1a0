import { showUser } from '../lookup.js';
import { page } from '../paging.js';
import { ok, route, text } from '../route.js';
import { SEEDED_AT } from '../state.js';

export const users = [
  route('GET /version', '', ({ state }) => ok({ ...state.settings.edition, revision: 'stand-in' })),

  route('GET /user', '', (call) =>
    ok({ ...showUser(call), email: `${call.user.username}@example.com`, bot: false, created_at: SEEDED_AT }),
  ),

  route('GET /personal_access_tokens/self', '', ({ token: { id, user_id, scopes } }) =>
    ok({
      id,
      name: 'stand-in',
      user_id,
      scopes,
      active: true,
      revoked: false,
      created_at: SEEDED_AT,
      expires_at: null,
    }),
  ),

  route('GET /todos', 'action project_id group_id state type page per_page', (call) => {
    const idOf = (owner: unknown): string => String((owner as { id: number } | undefined)?.id);
    const todos = call.state.todos.filter((todo) => {
      const { action_name: action, target_type: type, state } = todo;
      const facts = { action, type, state, project_id: idOf(todo.project), group_id: idOf(todo.group) };
      return Object.entries(facts).every(([name, fact]) => (text(call, name) ?? fact) === fact);
    });
    return page(call, todos);
  }),
];
