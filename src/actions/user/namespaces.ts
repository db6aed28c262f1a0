import { fields, flag, idOrPath, rest, text } from '../../core/action/index.js';

const namespaceRow = fields('id name kind full_path');

const namespaces = {
  kind: 'read',
  route: 'GET /namespaces',
  reach: 'mixed',
  list: 'namespaces',
  show: namespaceRow,
} as const;

export const namespaceActions = [
  rest({
    ...namespaces,
    id: 'user.namespace_list',
    tool: 'gitlab_namespace_list',
    description: 'List your namespaces: your personal one and your groups.',
    params: { search: text(), owned_only: flag(), top_level_only: flag() },
  }),
  rest({
    ...namespaces,
    id: 'user.namespace_search',
    tool: 'gitlab_namespace_search',
    description: 'Search your namespaces by name or path.',
    uses: ['user.namespace_list'],
    params: { query: text().required().sentAs('search') },
  }),
  rest({
    id: 'user.namespace_get',
    tool: 'gitlab_namespace_get',
    kind: 'read',
    description: "Get a namespace, which is a group or a user's personal space.",
    route: 'GET /namespaces/:id',
    reach: 'mixed',
    params: { id: idOrPath('namespace', 'Namespace id, path or URL').required() },
    show: [...namespaceRow, 'parent_id', 'plan', 'web_url'],
  }),
];
