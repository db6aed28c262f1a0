// Service Ping: the usage figures that an instance reports to GitLab Inc.
import {
  type Action,
  flag,
  freeForm,
  integer,
  isObject,
  type JsonObject,
  list,
  object,
  rest,
  text,
} from '../../core/action/index.js';
import { ADMINISTRATOR } from '../params/needs.js';
import { contentAction, saveAction } from '../transfer/content-action.js';
import { isNamedLike, nameSearch } from './name-search.js';

const event = {
  event: text("An internal event's name").required(),
  namespace_id: integer(),
  project_id: integer(),
  additional_properties: freeForm(),
  send_to_snowplow: flag().needing({ version: '17.5' }),
};

const accepted = (): JsonObject => ({ status: 'accepted', message: 'GitLab does not tell whether it knows an event.' });

const definitions = { route: 'GET /usage_data/metric_definitions', params: {} } as const;

const saveDefinitions = saveAction({
  id: 'admin.usage_data_metric_definitions_save',
  description: 'Save the definitions of all Service Ping metrics, as YAML, to output_path.',
  ...definitions,
});

function metricsIn(value: unknown, name = ''): JsonObject[] {
  if (!isObject(value)) return [{ name, value }];
  return Object.entries(value).flatMap(([key, member]) => metricsIn(member, name ? `${name}.${key}` : key));
}

/** A report is a tree of thousands of metrics. As rows, they can be searched and read in parts. */
function report(name: string, tool: string, description: string, featureFlag?: string): Action {
  return rest({
    id: `admin.usage_data_${name}`,
    tool,
    kind: 'read',
    needs: featureFlag ? ADMINISTRATOR : { ...ADMINISTRATOR, version: '16.9' },
    description,
    keywords: 'telemetry',
    route: `GET /usage_data/${name}`,
    params: nameSearch,
    explain: featureFlag ? { 404: () => `The instance's feature flag ${featureFlag} must be on.` } : {},
    reshape(payload, { search }, call) {
      if (!isObject(payload)) return payload;
      if (Object.keys(payload).length === 0) call.note('GitLab has made no such report in this cycle.');
      return metricsIn(payload).filter((metric) => isNamedLike(metric.name, search));
    },
    list: 'metrics',
    paging: 'none',
  });
}

export const usageActions = [
  report('service_ping', 'gitlab_get_service_ping', "Get the metrics of the instance's latest Service Ping report."),
  report(
    'queries',
    'gitlab_get_usage_queries',
    'Get the SQL queries behind the Service Ping metrics.',
    'usage_data_queries_api',
  ),
  report(
    'non_sql_metrics',
    'gitlab_get_non_sql_metrics',
    'Get the Service Ping metrics that come from no SQL query.',
    'usage_data_non_sql_metrics',
  ),
  contentAction({
    id: 'admin.usage_data_metric_definitions',
    tool: 'gitlab_get_metric_definitions',
    description: 'Read the definitions of the Service Ping metrics, as YAML.',
    keywords: 'telemetry dictionary',
    savedBy: saveDefinitions,
    ...definitions,
  }),
  saveDefinitions,
  rest({
    id: 'admin.usage_data_track_event',
    tool: 'gitlab_track_event',
    kind: 'write',
    description: "Record one internal analytics event in GitLab's usage data.",
    keywords: 'telemetry snowplow',
    route: 'POST /usage_data/track_event',
    params: event,
    reshape: accepted,
  }),
  rest({
    id: 'admin.usage_data_track_events',
    tool: 'gitlab_track_events',
    kind: 'write',
    description: "Record up to 50 internal analytics events in GitLab's usage data at once.",
    keywords: 'telemetry snowplow batch',
    route: 'POST /usage_data/track_events',
    params: { events: list(object(event)).required() },
    reshape: accepted,
  }),
];
