import { fields, inProject, rest, text } from '../../core/action/index.js';
import { returnsToken } from '../families/credentials.js';
import { requiredId } from '../params/id.js';

const AGENTS = '/projects/:project_id/cluster_agents';
const TOKENS = `${AGENTS}/:agent_id/tokens`;
const reading = { kind: 'read', needs: { role: 'Developer' } } as const;
const needs = { role: 'Maintainer' } as const;
const inAgent = { ...inProject, agent_id: requiredId };
const agentView = fields('id name created_at created_by_user_id');
const tokenRow = fields('id name description status created_at');

export const clusterAgentActions = [
  rest({
    id: 'admin.cluster_agent_list',
    tool: 'gitlab_list_cluster_agents',
    ...reading,
    description: "List a project's Kubernetes agents.",
    keywords: 'k8s agentk kas',
    route: `GET ${AGENTS}`,
    params: inProject,
    list: 'agents',
    show: agentView,
  }),
  rest({
    id: 'admin.cluster_agent_get',
    tool: 'gitlab_get_cluster_agent',
    ...reading,
    description: 'Get one Kubernetes agent of a project.',
    keywords: 'k8s',
    route: `GET ${AGENTS}/:agent_id`,
    params: inAgent,
    show: agentView,
  }),
  rest({
    id: 'admin.cluster_agent_register',
    tool: 'gitlab_register_cluster_agent',
    kind: 'write',
    needs,
    description: 'Register a Kubernetes agent in a project, to connect a cluster. It then needs a token.',
    keywords: 'add create k8s connect',
    route: `POST ${AGENTS}`,
    params: { ...inProject, name: text('Lower-case letters, digits and -').required() },
    show: agentView,
  }),
  rest({
    id: 'admin.cluster_agent_delete',
    tool: 'gitlab_delete_cluster_agent',
    kind: 'destructive',
    needs,
    description: 'Delete a Kubernetes agent with its tokens, which disconnects its cluster.',
    keywords: 'remove unregister k8s',
    route: `DELETE ${AGENTS}/:agent_id`,
    params: inAgent,
  }),
  rest({
    id: 'admin.cluster_agent_token_list',
    tool: 'gitlab_list_cluster_agent_tokens',
    ...reading,
    description: "List a Kubernetes agent's active tokens, without their values.",
    route: `GET ${TOKENS}`,
    params: inAgent,
    list: 'tokens',
    show: tokenRow,
  }),
  rest({
    id: 'admin.cluster_agent_token_get',
    tool: 'gitlab_get_cluster_agent_token',
    ...reading,
    description: 'Get one active token of a Kubernetes agent, with its last use and without its value.',
    route: `GET ${TOKENS}/:token_id`,
    params: { ...inAgent, token_id: requiredId },
    show: [...tokenRow, 'last_used_at'],
  }),
  rest({
    id: 'admin.cluster_agent_token_create',
    tool: 'gitlab_create_cluster_agent_token',
    kind: 'write',
    needs,
    // Other projects' jobs may use the agent, and whoever holds its token gets their requests.
    reach: 'instance',
    description: 'Create a token for a Kubernetes agent, which can have two. Only this shows its value.',
    keywords: 'generate new k8s',
    route: `POST ${TOKENS}`,
    params: {
      ...inAgent,
      name: text().required().granting('create a token for that agent'),
      description: text(),
    },
    ...returnsToken,
    show: [...tokenRow, 'token'],
  }),
  rest({
    id: 'admin.cluster_agent_token_revoke',
    tool: 'gitlab_revoke_cluster_agent_token',
    kind: 'destructive',
    needs,
    description: "Revoke a Kubernetes agent's token. An agent that uses it is disconnected.",
    keywords: 'delete leaked k8s',
    route: `DELETE ${TOKENS}/:token_id`,
    params: { ...inAgent, token_id: requiredId },
  }),
];
