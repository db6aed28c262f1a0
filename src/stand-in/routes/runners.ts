import { is, namesIn, where } from '../filters.js';
import { projectOf } from '../lookup.js';
import { page } from '../paging.js';
import { route } from '../route.js';

const RUNNER = {
  ...{ id: 1, description: 'The shared runner', runner_type: 'instance_type', is_shared: true },
  ...{ status: 'online', online: true, paused: false, active: true },
};

const FILTERS = { type: is('runner_type'), status: is('status'), paused: is('paused') };

export const runners = [
  route('GET /projects/:id/runners', `${namesIn(FILTERS)} page per_page`, (call) =>
    page(call, where(call, projectOf(call).settings.shared_runners_enabled === false ? [] : [RUNNER], FILTERS)),
  ),
];
