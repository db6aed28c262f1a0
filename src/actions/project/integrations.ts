import {
  type Action,
  type ActionInfo,
  flag,
  freeForm,
  integer,
  list,
  type Params,
  rest,
  text,
} from '../../core/action/index.js';
import { integrationRowView, integrationView, shownIntegration } from '../entities/integration.js';
import { type Container, GROUP, PROJECT } from '../families/containers.js';
import { integrationSetter } from './integration-changes.js';

type IntegrationNaming = Pick<ActionInfo, 'id' | 'tool' | 'needs' | 'keywords' | 'uses'>;

const slug = text('Such as jira, slack, microsoft-teams, jenkins, datadog or emails-on-push')
  .reading((name) =>
    name
      .trim()
      .toLowerCase()
      .replace(/[\s_]+/g, '-'),
  )
  .required();

/** `only` is the one integration that the action is for. */
function named({ noun }: Container, verb: string, only?: string): IntegrationNaming {
  const scope = noun === 'group' ? ['group'] : [];
  const general = ['project.integration', verb, ...scope].join('_');
  return {
    id: only ? `${general}_${only}` : general,
    tool: ['gitlab', verb, ...scope, ...(only ? [only] : []), verb === 'list' ? 'integrations' : 'integration'].join(
      '_',
    ),
    needs: noun === 'group' ? { version: '17.9', role: 'Owner' } : { role: 'Maintainer' },
    ...(only ? { uses: [general] } : { keywords: 'service slack teams jenkins discord mattermost notifications' }),
  };
}

/** `last` ends the route: a variable, or an integration's slug. */
function storedActions(container: Container, title: string, last: string, params: Params, only?: string): Action[] {
  const route = `${container.route}/integrations/${last}` as const;
  return [
    rest({
      ...named(container, 'get', only),
      kind: 'read',
      description: `Get the settings of ${title} of a ${container.noun}, without its secrets.`,
      route: `GET ${route}`,
      params: { ...container.params, ...params },
      explain: { 404: () => 'GitLab also answers so for an integration that was never set up.' },
      reshape: shownIntegration,
      show: integrationView,
    }),
    rest({
      ...named(container, 'delete', only),
      kind: 'destructive',
      description: `Turn off ${title} of a ${container.noun}, which erases its settings and secrets.`,
      route: `DELETE ${route}`,
      params: { ...container.params, ...params },
    }),
  ];
}

function generalActions(container: Container): Action[] {
  const { noun, route, params } = container;
  return [
    rest({
      ...named(container, 'list'),
      kind: 'read',
      description: `List the active integrations of a ${noun}, such as Jira or Slack.`,
      route: `GET ${route}/integrations`,
      params,
      list: 'integrations',
      paging: 'none',
      show: integrationRowView,
    }),
    ...storedActions(container, 'an integration', ':slug', { slug }),
    integrationSetter(container, {
      ...named(container, 'set'),
      description: `Set up or change an integration of a ${noun}, and turn it on. GitLab wants its required settings each time.`,
      route: `PUT ${route}/integrations/:slug`,
      params: {
        slug,
        config: freeForm('Its settings and events by their API names, such as webhook, channel and push_events')
          .secret()
          .notSent(),
      },
    }),
  ];
}

const jira = integrationSetter(PROJECT, {
  ...named(PROJECT, 'set', 'jira'),
  description: 'Connect a project to Jira, or change that integration.',
  keywords: 'atlassian link issue tracker',
  route: `PUT ${PROJECT.route}/integrations/jira`,
  params: {
    url: text().required(),
    api_url: text('If not url').keepingEmpty(),
    username: text('Email or username, for basic authentication'),
    password: text('Password, API token or personal access token').secret().required(),
    jira_auth_type: integer('0 basic, 1 personal access token', { minimum: 0 }),
    jira_issue_prefix: text().keepingEmpty(),
    jira_issue_regex: text().keepingEmpty(),
    jira_issue_transition_automatic: flag(),
    jira_issue_transition_id: text().keepingEmpty(),
    active: flag('Only true; project.integration_delete turns it off'),
    commit_events: flag(),
    merge_requests_events: flag(),
    comment_on_event_enabled: flag(),
    issues_enabled: flag("Show Jira's issues in GitLab").needing({ version: '17.0' }),
    project_keys: list(text()).needing({ version: '17.0' }),
  },
});

const datadog = integrationSetter(GROUP, {
  ...named(GROUP, 'set', 'datadog'),
  description: 'Connect a group to Datadog, to trace its pipelines there, or change that integration.',
  keywords: 'CI visibility monitoring',
  route: `PUT ${GROUP.route}/integrations/datadog`,
  params: {
    api_key: text().secret().required(),
    datadog_site: text('Such as datadoghq.eu'),
    api_url: text().keepingEmpty(),
    datadog_ci_visibility: flag(),
    archive_trace_events: flag('Send job logs too'),
    datadog_service: text().keepingEmpty(),
    datadog_env: text().keepingEmpty(),
    datadog_tags: text('One key:value on each line').keepingEmpty(),
  },
});

export const integrationActions = [
  ...generalActions(PROJECT),
  jira,
  ...generalActions(GROUP),
  ...storedActions(GROUP, 'the Datadog integration', 'datadog', {}, 'datadog'),
  datadog,
];
