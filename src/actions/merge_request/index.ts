import { commaList, flag, inProject, integer, list, markdown, text } from '../../core/input/params.js';
import { rest } from '../../core/rest.js';
import { mergeRequestView } from '../shared/views.js';

export default [
  rest({
    id: 'merge_request.create',
    tool: 'gitlab_mr_create',
    description: 'Open a merge request from one branch into another.',
    route: 'POST /projects/:project_id/merge_requests',
    params: {
      ...inProject,
      source_branch: text().required(),
      target_branch: text().required(),
      title: text('Start it with "Draft:" for a draft').required(),
      description: markdown(),
      labels: commaList('Unknown labels are created'),
      assignee_id: integer(),
      assignee_ids: list(integer()),
      reviewer_ids: list(integer()),
      milestone_id: integer(),
      remove_source_branch: flag(),
      squash: flag(),
      allow_collaboration: flag(),
      target_project_id: integer('From a fork, the upstream project'),
    },
    show: mergeRequestView,
  }),
];
