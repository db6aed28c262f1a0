import { choice, commaList, flag, inProject, integer, list, markdown, text } from '../../core/input/params.js';
import { rest } from '../../core/rest.js';
import { issueView } from '../shared/views.js';

export default [
  rest({
    id: 'issue.create',
    description: 'Create an issue.',
    route: 'POST /projects/:project_id/issues',
    params: {
      ...inProject,
      title: text().required(),
      description: markdown(),
      labels: commaList('Unknown labels are created'),
      assignee_id: integer(),
      assignee_ids: list(integer()),
      milestone_id: integer(),
      confidential: flag(),
      due_date: text('YYYY-MM-DD'),
      issue_type: choice(['issue', 'incident', 'test_case', 'task']),
      weight: integer(),
      epic_id: integer(),
      created_at: text('ISO 8601; owners only'),
      merge_request_to_resolve_discussions_of: integer('Merge request number'),
      discussion_to_resolve: text(),
    },
    show: issueView,
  }),
];
