// Whose CI_JOB_TOKEN may reach a project.
import {
  type Action,
  type Call,
  fields,
  flag,
  idOrPath,
  inProject,
  type JsonObject,
  rest,
} from '../../core/action/index.js';
import { numericId } from '../params/lookups.js';

const SCOPE = '/projects/:project_id/job_token_scope';
const NEEDS = { project: { version: '16.1' }, group: { version: '16.10' } } as const;
const keywords = 'CI_JOB_TOKEN access whitelist';

function allowlistChanges(kind: 'project' | 'group', route: `/${string}`): Action[] {
  const target = `target_${kind}_id`;
  const common = {
    needs: NEEDS[kind],
    keywords,
    params: { ...inProject, [target]: idOrPath(kind, `Id or path of the ${kind}`).required() },
    // These routes take a number only.
    async prepare(input: JsonObject, call: Call): Promise<JsonObject> {
      return { [target]: await numericId(call, `${kind}s`, input[target] as string) };
    },
  };
  return [
    rest({
      id: `job.token_scope_add_${kind}`,
      tool: `gitlab_add_${kind}_job_token_allowlist`,
      knownAs: `token_add_${kind}`,
      kind: 'write',
      description: `Add a ${kind} to the job token allowlist, so that its CI jobs can access this project.`,
      route: `POST ${route}`,
      ...common,
    }),
    rest({
      id: `job.token_scope_remove_${kind}`,
      tool: `gitlab_remove_${kind}_job_token_allowlist`,
      knownAs: `token_remove_${kind}`,
      kind: 'destructive',
      description: `Remove a ${kind} from this project's job token allowlist.`,
      route: `DELETE ${route}/:${target}`,
      ...common,
    }),
  ];
}

export const tokenScope = [
  rest({
    id: 'job.token_scope_get',
    tool: 'gitlab_get_job_token_access_settings',
    knownAs: 'token_get',
    kind: 'read',
    description: 'Show whether a project limits job token access to its allowlist.',
    keywords,
    route: `GET ${SCOPE}`,
    params: inProject,
  }),
  rest({
    id: 'job.token_scope_patch',
    tool: 'gitlab_patch_job_token_access_settings',
    knownAs: 'token_patch',
    kind: 'write',
    description: "Turn a project's job token allowlist on or off.",
    keywords,
    needs: NEEDS.project,
    route: `PATCH ${SCOPE}`,
    params: {
      ...inProject,
      enabled: flag('false lets the jobs of any project in')
        .confirming((enabled) => !enabled && 'let the CI jobs of any project use their tokens on this one')
        .required(),
    },
  }),
  rest({
    id: 'job.token_scope_list_inbound',
    tool: 'gitlab_list_job_token_inbound_allowlist',
    knownAs: 'token_list',
    kind: 'read',
    description: "List the projects on a project's job token allowlist.",
    keywords,
    needs: NEEDS.project,
    route: `GET ${SCOPE}/allowlist`,
    params: inProject,
    list: 'projects',
    show: fields('id path_with_namespace'),
  }),
  rest({
    id: 'job.token_scope_list_groups',
    tool: 'gitlab_list_job_token_group_allowlist',
    knownAs: 'token_list_groups',
    kind: 'read',
    description: "List the groups on a project's job token allowlist.",
    keywords,
    needs: NEEDS.group,
    route: `GET ${SCOPE}/groups_allowlist`,
    params: inProject,
    list: 'groups',
    show: fields('id name web_url'),
  }),
  ...allowlistChanges('project', `${SCOPE}/allowlist`),
  ...allowlistChanges('group', `${SCOPE}/groups_allowlist`),
];
