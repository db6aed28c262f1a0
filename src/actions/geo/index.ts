import {
  choice,
  fields,
  flag,
  idOrPath,
  integer,
  isObject,
  list,
  pickFields,
  rest,
  text,
} from '../../core/action/index.js';
import { sending } from '../params/exposure.js';
import { requiredId as id } from '../params/id.js';
import { numericId } from '../params/lookups.js';
import { ADMINISTRATOR } from '../params/needs.js';

const needs = { ...ADMINISTRATOR, tier: 'Premium' } as const;
const capacity = integer(undefined, { minimum: 0 });

const address = text().confirming((url) => sending("the instance's repositories, files and sign-ins", url));
const name = text("As geo_node_name in the site's gitlab.rb");

const group = idOrPath('group', '').resolving((given, { call }) => numericId(call, 'groups', given));

const settings = {
  internal_url: address.described('For traffic between sites; default: url'),
  enabled: flag(),
  files_max_capacity: capacity,
  repos_max_capacity: capacity,
  verification_max_capacity: capacity,
  container_repositories_max_capacity: capacity,
  minimum_reverification_interval: integer('Days', { minimum: 1 }),
  sync_object_storage: flag(),
  selective_sync_type: choice(['namespaces', 'shards', 'everything'])
    .encoded((type) => (type === 'everything' ? null : type))
    .repliedAs(null),
  selective_sync_shards: list(text(), 'Replaces the list'),
  selective_sync_namespace_ids: list(group, 'Ids or paths of groups; replaces the list').repliedAs(null),
};

const dropping = (what: string): string => `delete the site's copies of the ${what} that are no longer selected`;

const changes = {
  name: name.confirming(() => 'cut the site off until geo_node_name in its gitlab.rb is the same'),
  url: address,
  ...settings,
  enabled: flag().confirming((enabled) => !enabled && 'stop replication to the site'),
  selective_sync_type: settings.selective_sync_type.confirming((type) => type !== 'everything' && dropping('projects')),
  selective_sync_shards: settings.selective_sync_shards.confirming(() => dropping('shards')),
  selective_sync_namespace_ids: settings.selective_sync_namespace_ids.confirming(() => dropping('groups')),
};

const siteRow = fields('id name url primary enabled current');
const siteView = [
  ...siteRow,
  ...fields(`
    internal_url files_max_capacity repos_max_capacity verification_max_capacity selective_sync_type
    selective_sync_shards selective_sync_namespace_ids`),
];
const statusView = fields(`
  geo_node_id healthy health db_replication_lag_seconds missing_oauth_application version updated_at failures`);

/** Of some hundreds of counters, those of failures that are not zero. */
function withFailures(status: unknown): unknown {
  if (Array.isArray(status)) return status.map(withFailures);
  if (!isObject(status)) return status;
  const failures = Object.entries(status).filter(([counter, count]) => counter.endsWith('_failed_count') && count);
  return { ...status, failures: failures.length > 0 ? Object.fromEntries(failures) : undefined };
}

export default [
  rest({
    id: 'geo.list',
    tool: 'gitlab_list_geo_sites',
    kind: 'read',
    needs,
    description: 'List the Geo sites: the primary and its secondaries.',
    keywords: 'nodes replicas disaster recovery',
    route: 'GET /geo_sites',
    params: {},
    list: 'sites',
    show: siteRow,
  }),
  rest({
    id: 'geo.get',
    tool: 'gitlab_get_geo_site',
    kind: 'read',
    needs,
    description: "Get one Geo site's configuration.",
    keywords: 'node secondary',
    route: 'GET /geo_sites/:id',
    params: { id },
    show: siteView,
  }),
  rest({
    id: 'geo.list_status',
    tool: 'gitlab_list_status_all_geo_sites',
    kind: 'read',
    needs,
    description: 'Check the replication health of all Geo sites, with their lag and failures.',
    keywords: 'nodes secondaries sync behind lag healthy',
    route: 'GET /geo_sites/status',
    params: {},
    reshape: withFailures,
    list: 'statuses',
    show: statusView,
  }),
  rest({
    id: 'geo.get_status',
    tool: 'gitlab_get_status_geo_site',
    kind: 'read',
    needs,
    description: "Check one Geo site's replication health, with its lag and failures.",
    keywords: 'node secondary sync behind keeping up lag lagging',
    route: 'GET /geo_sites/:id/status',
    params: { id },
    reshape: withFailures,
    show: statusView,
  }),
  rest({
    id: 'geo.create',
    tool: 'gitlab_create_geo_site',
    kind: 'write',
    needs,
    description: 'Add a Geo site, to which the instance is replicated.',
    keywords: 'new node secondary replica',
    route: 'POST /geo_sites',
    params: { name: name.required(), url: address.required(), primary: flag(), ...settings },
    show: siteView,
  }),
  rest({
    id: 'geo.edit',
    tool: 'gitlab_edit_geo_site',
    kind: 'write',
    needs,
    description: "Change a Geo site's address, capacity or selective sync, or turn it off or on.",
    keywords: 'update pause resume disable node secondary',
    route: 'PUT /geo_sites/:id',
    params: { id, ...changes },
    atLeastOne: [Object.keys(changes)],
    show: siteView,
  }),
  rest({
    id: 'geo.repair',
    tool: 'gitlab_repair_geo_site',
    kind: 'write',
    needs,
    description: 'Repair sign-in on a Geo site, by making its OAuth application again if that is missing.',
    keywords: 'fix authentication node secondary',
    route: 'POST /geo_sites/:id/repair',
    params: { id },
    // A site that has never reported has no status.
    reshape: (status) => pickFields(withFailures(status), statusView),
  }),
  rest({
    id: 'geo.delete',
    tool: 'gitlab_delete_geo_site',
    kind: 'destructive',
    needs,
    description: 'Remove a Geo site, which ends replication to it.',
    keywords: 'decommission node secondary',
    route: 'DELETE /geo_sites/:id',
    params: { id },
  }),
];
