/** Who works at the company, and where. */
import { byId, type Holder, rowsOf } from '../lookup.js';
import { daysAgo } from '../days.js';
import type { State, UserRecord } from '../state.js';

const person = (id: number, username: string, name: string, job_title: string): UserRecord => ({
  ...{ id, username, name },
  profile: { job_title, organization: 'Example Shop', bot: username.endsWith('-bot') },
});

export const STAFF = {
  demo: person(1, 'demo', 'Demo User', 'Developer'),
  reviewer: person(2, 'reviewer', 'Demo Reviewer', 'Senior developer'),
  maintainer: person(3, 'maintainer', 'Demo Maintainer', 'Team lead'),
  backend: person(4, 'backend-dev', 'Backend Developer', 'Developer'),
  frontend: person(5, 'frontend-dev', 'Frontend Developer', 'Developer'),
  tester: person(6, 'tester', 'Demo Tester', 'Test engineer'),
  support: person(7, 'support', 'Support Desk', 'Customer support'),
  bot: person(8, 'update-bot', 'Update Bot', ''),
  newcomer: person(9, 'newcomer', 'Demo Newcomer', 'Developer, in no project yet'),
};

export function hire(state: State): void {
  const { demo, reviewer, maintainer, backend, frontend, tester, support, bot } = STAFF;
  state.users = structuredClone(Object.values(STAFF));
  byId(state.users, tester.id).status = { emoji: 'palm_tree', message: 'Back on Monday', availability: 'busy' };

  const join = (holder: Holder, access_level: number, ...users: UserRecord[]): void => {
    const rows = users.map(({ id, username, name }) => ({
      id,
      username,
      name,
      access_level,
      created_at: daysAgo(400),
    }));
    rowsOf(state, holder, 'members').push(...rows);
  };
  const [platform, shop] = [byId(state.namespaces, 20), byId(state.projects, 30)];
  join(platform, 50, demo, maintainer);
  join(platform, 30, reviewer, backend, frontend);
  join(shop, 40, reviewer);
  join(shop, 30, tester, bot);
  join(shop, 20, support);
  join(byId(state.namespaces, 22), 50, demo);
  join(byId(state.projects, 1), 50, demo);
  join(byId(state.projects, 1), 30, reviewer);
}
