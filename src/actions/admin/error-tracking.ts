import { ActionError, fields, flag, inProject, type JsonObject, quote, rest } from '../../core/action/index.js';
import { requiredId } from '../params/id.js';

const SETTINGS = '/projects/:project_id/error_tracking/settings';
const KEYS = '/projects/:project_id/error_tracking/client_keys';
const needs = { role: 'Maintainer' } as const;
const secrets = ['public_key', 'sentry_dsn'];
const settingsView = fields('active integrated project_name sentry_external_url api_url');
const explain = { 404: () => "It does so too until error tracking is set up, in the project's Settings > Monitor." };

export const errorTrackingActions = [
  rest({
    id: 'admin.error_tracking_get_settings',
    tool: 'gitlab_get_error_tracking_settings',
    kind: 'read',
    needs,
    description: "Get a project's error tracking settings: whether it is on, and its Sentry project.",
    keywords: 'enabled sentry',
    route: `GET ${SETTINGS}`,
    params: inProject,
    explain,
    show: settingsView,
  }),
  rest({
    id: 'admin.error_tracking_update_settings',
    tool: 'gitlab_enable_disable_error_tracking',
    kind: 'write',
    needs,
    description: "Turn a project's error tracking on or off.",
    keywords: 'enable disable sentry',
    route: `PATCH ${SETTINGS}`,
    params: { ...inProject, active: flag().required(), integrated: flag("Use GitLab's own backend, not Sentry") },
    explain,
    reshape(reply: JsonObject | undefined) {
      // GitLab answers 200 with its service's failure.
      if (reply?.status !== 'error') return reply;
      throw new ActionError('failed', `GitLab did not save the settings: ${quote(reply.message)}.`);
    },
    show: settingsView,
  }),
  rest({
    id: 'admin.error_tracking_list',
    tool: 'gitlab_list_error_tracking_client_keys',
    kind: 'read',
    needs,
    description: "List a project's error tracking client keys.",
    keywords: 'sentry dsn',
    route: `GET ${KEYS}`,
    params: { ...inProject, reveal: flag('Show each DSN, with which anyone can report errors').notSent() },
    reshape: (keys: JsonObject[] | undefined, { reveal }) =>
      reveal && Array.isArray(keys) ? keys.map((key) => ({ ...key, dsn: key.sentry_dsn })) : keys,
    secrets,
    list: 'keys',
    show: fields('id active dsn'),
  }),
  rest({
    id: 'admin.error_tracking_create',
    tool: 'gitlab_create_error_tracking_client_key',
    kind: 'write',
    needs,
    description: 'Create an error tracking client key: a DSN with which an application reports errors to a project.',
    keywords: 'new sentry',
    route: `POST ${KEYS}`,
    params: { project_id: inProject.project_id.granting('create a key for reporting errors') },
    show: fields('id active public_key sentry_dsn'),
  }),
  rest({
    id: 'admin.error_tracking_delete',
    tool: 'gitlab_delete_error_tracking_client_key',
    kind: 'destructive',
    needs,
    description: 'Delete an error tracking client key, so that its DSN stops working.',
    keywords: 'revoke sentry',
    route: `DELETE ${KEYS}/:key_id`,
    params: { ...inProject, key_id: requiredId },
    secrets,
    show: fields('id'),
  }),
];
