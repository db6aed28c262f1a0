// What owners and administrators do to a project now and then.
import { choice, fields, flag, idOrPath, inProject, queued, rest, text } from '../../core/action/index.js';
import { projectView } from '../entities/project.js';
import { numericId, userParam } from '../params/lookups.js';
import { projectSettings } from './settings.js';

export const upkeepActions = [
  rest({
    id: 'project.create_for_user',
    kind: 'write',
    needs: { role: 'administrator' },
    description: 'Create a project on behalf of another user, as an administrator.',
    keywords: 'someone else owner',
    uses: ['project.create'],
    route: 'POST /projects/user/:user_id',
    params: {
      user_id: userParam.required(),
      name: text().required(),
      path: text('URL slug; by default made from the name'),
      namespace_id: idOrPath('namespace', "A group's id or path; by default the user's own namespace"),
      initialize_with_readme: flag(),
      ...projectSettings,
    },
    prepare: async ({ namespace_id }, call) => ({ namespace_id: await numericId(call, 'namespaces', namespace_id) }),
    show: projectView,
  }),
  rest({
    id: 'project.create_fork_relation',
    kind: 'write',
    needs: { role: 'Owner' },
    description: 'Mark an existing project as a fork of another, so that it can open merge requests there.',
    keywords: 'link upstream relationship',
    route: 'POST /projects/:project_id/fork/:forked_from_id',
    params: { ...inProject, forked_from_id: idOrPath('project', "The upstream's id or path").required() },
    // On this route GitLab would cut a path at its first dot.
    prepare: async ({ forked_from_id }, call) => ({
      forked_from_id: await numericId(call, 'projects', forked_from_id),
    }),
    explain: { 401: () => "GitLab also answers so if you may not fork into this project's namespace." },
    show: fields('id path_with_namespace forked_from_project.path_with_namespace'),
  }),
  rest({
    id: 'project.delete_fork_relation',
    kind: 'destructive',
    needs: { role: 'Owner' },
    description:
      'Unlink a fork from its upstream. That closes all open merge requests between it and the other forks or the upstream.',
    keywords: 'detach remove relationship',
    route: 'DELETE /projects/:project_id/fork',
    params: inProject,
  }),
  rest({
    id: 'project.start_housekeeping',
    kind: 'write',
    needs: { role: 'Maintainer' },
    description: "Start housekeeping, which repacks a project's Git repository.",
    keywords: 'gc garbage collect optimize clean up prune',
    route: 'POST /projects/:project_id/housekeeping',
    params: {
      ...inProject,
      task: choice(['eager', 'prune']).confirming(
        (task) => task === 'prune' && 'delete for good the commits and files that no ref leads to',
      ),
    },
    reshape: queued('GitLab will do the housekeeping in the background.'),
  }),
  rest({
    id: 'project.repository_storage_get',
    kind: 'read',
    needs: { role: 'administrator' },
    description: "Get where a project's repository is stored: its Gitaly storage and its path on disk.",
    keywords: 'shard hashed disk path gitaly',
    route: 'GET /projects/:project_id/storage',
    params: inProject,
  }),
  rest({
    id: 'project.dependency_firewall_evaluate',
    kind: 'read',
    needs: { tier: 'Premium', version: '19.4', role: 'Reporter' },
    description:
      "Check whether a project's dependency firewall allows, warns about or blocks a package. Unknown packages are allowed.",
    keywords: 'policy library',
    route: 'POST /projects/:project_id/dependency_firewall/evaluate',
    params: {
      ...inProject,
      ecosystem: choice([
        'npm',
        'maven',
        'pypi',
        'gem',
        'golang',
        'nuget',
        'cargo',
        'composer',
        'conan',
        'pub',
        'swift',
      ]).required(),
      name: text('For Maven, groupId:artifactId').required(),
      version: text().required(),
      operation: choice(['download', 'upload'], 'Default: download'),
    },
    explain: { 404: () => 'GitLab also answers so while its feature flag dependency_firewall_phase1 is off.' },
  }),
];
