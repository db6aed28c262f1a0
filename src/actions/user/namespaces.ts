import { type Call, fields, flag, idOrPath, type JsonObject, path, rest, text } from '../../core/action/index.js';
import { ifReadable } from '../params/lookups.js';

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
    description: 'List your namespaces: your personal one and your groups. An administrator gets all.',
    params: { search: text(), owned_only: flag(), top_level_only: flag().needing({ version: '16.8' }) },
    async prepare({ search, owned_only }, call) {
      const user = owned_only ? await ifReadable(call, (gitlab) => gitlab.get(path`/user`)) : undefined;
      if (user?.is_admin)
        call.note('GitLab ignores owned_only for administrators. group.list with owned: true has your groups.');
      return pathSearch(call, 'search', search);
    },
  }),
  rest({
    ...namespaces,
    id: 'user.namespace_search',
    tool: 'gitlab_namespace_search',
    description: 'Search your namespaces by name or path.',
    uses: ['user.namespace_list'],
    params: { query: text().required().sentAs('search') },
    prepare: ({ query }, call) => pathSearch(call, 'query', query),
  }),
  rest({
    id: 'user.namespace_get',
    tool: 'gitlab_namespace_get',
    kind: 'read',
    description: "Get a namespace, which is a group or a user's personal space.",
    keywords: 'plan billing seats',
    route: 'GET /namespaces/:id',
    reach: 'mixed',
    params: { id: idOrPath('namespace', 'Namespace id, path or URL').required() },
    show: [...namespaceRow, 'parent_id', 'plan', 'web_url'],
  }),
];

/** GitLab searches only the last part of each path, unless it is asked and is new enough. */
async function pathSearch(call: Call, name: string, words: string | undefined): Promise<JsonObject> {
  if (!words?.includes('/')) return {};
  if (await call.gitlabHas({ version: '18.2' })) return { full_path_search: true };
  call.note('Before GitLab 18.2, only the last part of a path can be searched for.');
  return { [name]: words.split('/').findLast(Boolean) };
}
