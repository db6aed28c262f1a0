import { inProject, list, text } from '../../core/input/params.js';
import { rest } from '../../core/rest.js';
import { releaseView } from '../shared/views.js';

export default [
  rest({
    id: 'release.create',
    description: 'Create a release for a tag.',
    route: 'POST /projects/:project_id/releases',
    params: {
      ...inProject,
      tag_name: text().required(),
      name: text(),
      description: text('Release notes, in Markdown'),
      ref: text('Branch or commit to tag, if the tag does not exist yet'),
      tag_message: text(),
      milestones: list(text(), 'Titles'),
      released_at: text('ISO 8601'),
    },
    show: releaseView,
  }),
];
