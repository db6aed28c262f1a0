import { choice, flag, integer, list, text } from '../../core/input/params.js';
import { rest } from '../../core/rest.js';
import { projectView } from '../shared/views.js';
import { transferProject } from './transfer.js';
import { upload } from './upload.js';

export default [
  rest({
    id: 'project.create',
    description: 'Create a project (repository).',
    route: 'POST /projects',
    params: {
      name: text().required(),
      path: text('URL slug; by default made from the name'),
      namespace_id: integer("The group's id; by default your own namespace"),
      description: text(),
      visibility: choice(['private', 'internal', 'public']),
      initialize_with_readme: flag(),
      default_branch: text(),
      topics: list(text()),
    },
    show: projectView,
  }),
  transferProject,
  upload,
];
