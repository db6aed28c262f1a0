import { collection, discard } from '../collection.js';
import { is, mentions, ordered, period } from '../filters.js';
import { between, idOf, resolve } from '../git.js';
import { nextIid } from '../issuable-changes.js';
import { inBrief, listed } from '../issuables.js';
import type { Json } from '../json.js';
import { byId, projectOf, rowsOf, showUser } from '../lookup.js';
import { page } from '../paging.js';
import type { StoredRow } from '../records.js';
import { NO_CONTENT, now, ok, refuse, route, type RouteCall, text } from '../route.js';

const AT = '/projects/:id/environments';

const environmentsOf = (call: RouteCall): StoredRow[] => rowsOf(call.state, projectOf(call), 'environments');
const deploymentsOf = (call: RouteCall): StoredRow[] => rowsOf(call.state, projectOf(call), 'deployments');

const tierOf = (name = ''): string =>
  ['production', 'staging', 'testing'].find((tier) => name.includes(tier.slice(0, 4))) ??
  (/dev|review/.test(name) ? 'development' : 'other');

const newEnvironment = (name?: string): Json => ({ name, state: 'available', tier: tierOf(name), external_url: null });

/** The fields of a new deployment. GitLab creates an environment that it does not know. */
export function deploymentTo(call: RouteCall, name: string): Json {
  const known = environmentsOf(call).find((each) => each.name === name);
  const environment = known ?? { id: ++call.state.lastId, ...newEnvironment(name) };
  if (!known) environmentsOf(call).push(environment);
  return { iid: nextIid(deploymentsOf(call)), environment, user: showUser(call), created_at: now(), updated_at: now() };
}

const successesTo = (call: RouteCall, environment: unknown): StoredRow[] =>
  deploymentsOf(call).filter((each) => each.environment === environment && each.status === 'success');

export const environments = [
  ...collection({
    at: AT,
    owner: projectOf,
    unique: ['name', 400, { name: ['has already been taken'] }],
    filters: { name: is('name'), search: mentions('name'), states: is('state') },
    create: 'name* description external_url tier',
    update: 'description external_url tier',
    defaults: (call) => newEnvironment(text(call, 'name')),
    show: (call, row) => ({ ...row, ...(call.at.key && { last_deployment: successesTo(call, row).at(-1) ?? null }) }),
  }),

  route(`POST ${AT}/:key/stop`, 'force', (call) =>
    ok(Object.assign(byId(environmentsOf(call), call.at.key), { state: 'stopped', updated_at: now() })),
  ),

  route(`DELETE ${AT}/:key`, '', (call) => {
    const environment = byId(environmentsOf(call), call.at.key);
    if (environment.state !== 'stopped') refuse(403, '403 Forbidden');
    discard(environmentsOf(call), environment);
    return NO_CONTENT;
  }),

  ...collection({
    at: '/projects/:id/deployments',
    owner: projectOf,
    filters: {
      environment: ({ environment }, name) => (environment as Json).name === name,
      status: is('status'),
      ...period('updated'),
    },
    read: 'order_by sort',
    visible: (call) => ordered(call, deploymentsOf(call), 'id iid created_at updated_at finished_at ref', 'asc'),
    create: 'environment* ref* sha* status* tag*',
    update: 'status*',
    remove: '',
    changes(call, row) {
      if (row.sha) return call.params;
      const commit = resolve(projectOf(call), text(call, 'sha')) ?? refuse(400, { sha: ['The commit does not exist'] });
      return { ...call.params, ...deploymentTo(call, text(call, 'environment') ?? ''), sha: idOf(commit) };
    },
  }),

  route('GET /projects/:id/deployments/:key/merge_requests', 'state order_by sort page per_page', (call) => {
    const [project, deployment] = [projectOf(call), byId(deploymentsOf(call), call.at.key)];
    const before = successesTo(call, deployment.environment).findLast(({ id }) => id < deployment.id);
    const from = before && resolve(project, String(before.sha));
    const shipped = between(project, from, resolve(project, String(deployment.sha))).map(idOf);
    const rows = listed(call, [project], 'mergeRequests').filter((mr) => shipped.includes(String(mr.merge_commit_sha)));
    return page(call, rows, inBrief);
  }),
];
