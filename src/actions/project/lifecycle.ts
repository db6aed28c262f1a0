import { fields, flag, idOrPath, inProject, integer, path, rest, text } from '../../core/action/index.js';
import { PROJECT } from '../families/containers.js';
import { deletion, restoration } from '../families/deletion.js';
import { visibility } from '../params/namespace.js';
import { type Project, projectView } from '../entities/project.js';
import { noteImport } from './import-state.js';

const stateView = fields('id path_with_namespace archived marked_for_deletion_on web_url');
const starView = fields('id path_with_namespace star_count');

export const lifecycleActions = [
  rest({
    id: 'project.fork',
    kind: 'write',
    description: 'Fork a project into your own namespace or a group.',
    keywords: 'copy repository',
    route: 'POST /projects/:project_id/fork',
    reach: 'creates',
    params: {
      ...inProject,
      namespace_id: integer().naming('namespace'),
      namespace_path: idOrPath('namespace', 'Default: your own namespace'),
      name: text(),
      path: text('URL slug'),
      description: text(),
      // GitLab never makes a fork more visible than its source, so this needs no confirmation.
      visibility,
      branches: text('The one branch to fork; default all').needing({ version: '16.6' }),
      mr_default_target_self: flag('Merge requests target the fork, not the original'),
    },
    atMostOne: [['namespace_id', 'namespace_path']],
    reshape: noteImport,
    show: [...projectView, 'import_status'],
  }),
  rest({
    id: 'project.archive',
    kind: 'write',
    description: 'Archive a project, which makes it read-only.',
    keywords: 'retire freeze deprecate read-only dead',
    route: 'POST /projects/:project_id/archive',
    params: inProject,
    confirms: true,
    // Projects::ArchiveService unlinks the project's forks, and unarchiving does not link them again.
    async prepare({ project_id }, call) {
      const { forked_from_project, forks_count } = await call.gitlab.get<Project>(path`/projects/${project_id}`);
      if (forked_from_project)
        await call.confirm('unlink it from the project that it is a fork of, and close its merge requests there');
      else if (forks_count) await call.confirm('unlink its forks for good');
      return {};
    },
    show: stateView,
  }),
  rest({
    id: 'project.unarchive',
    kind: 'write',
    description: 'Unarchive a project, so that it can be changed again.',
    keywords: 'writable restore reactivate',
    route: 'POST /projects/:project_id/unarchive',
    params: inProject,
    show: stateView,
  }),
  deletion(PROJECT, 'its repository, issues and merge requests'),
  restoration(PROJECT, stateView),
  rest({
    id: 'project.star',
    kind: 'write',
    description: 'Star a project.',
    keywords: 'favorite bookmark',
    route: 'POST /projects/:project_id/star',
    params: inProject,
    show: starView,
  }),
  rest({
    id: 'project.unstar',
    kind: 'write',
    description: 'Remove your star from a project.',
    keywords: 'favorite bookmark',
    route: 'POST /projects/:project_id/unstar',
    params: inProject,
    show: starView,
  }),
];
