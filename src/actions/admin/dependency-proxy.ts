import { inGroup, rest } from '../../core/action/index.js';

export const dependencyProxyActions = [
  rest({
    id: 'admin.dependency_proxy_delete',
    tool: 'gitlab_purge_dependency_proxy',
    kind: 'destructive',
    needs: { role: 'Owner' },
    description: "Purge a group's dependency proxy cache of container images.",
    keywords: 'clear empty docker hub flush',
    route: 'DELETE /groups/:group_id/dependency_proxy/cache',
    params: inGroup,
    explain: { 404: () => 'It does so too where the dependency proxy is off.' },
    reshape: () => ({ status: 'scheduled', message: 'GitLab empties the cache in the background.' }),
  }),
];
