import { choice, fields, idOrPath, inIssue, integer, rest } from '../../core/action/index.js';
import { issue } from '../families/parents.js';
import { acrossProjects } from '../entities/project.js';
import { mergeRequestRowView } from '../entities/merge-request.js';

const inLink = { ...inIssue, issue_link_id: integer('From issue.link_list').required() };

const linkView = fields(`
  id link_type source_issue.project_id source_issue.iid source_issue.title
  target_issue.project_id target_issue.iid target_issue.title`);

const mergeRequests = { params: inIssue, list: 'merge_requests', show: acrossProjects(mergeRequestRowView) };

export default [
  rest({
    id: 'issue.link_list',
    kind: 'read',
    description: 'List the issues linked to an issue: related, blocking or blocked.',
    keywords: 'dependencies blockers blocking blocked what blocks blocks holding up',
    route: `GET ${issue.path}/links`,
    params: inIssue,
    list: 'relations',
    paging: 'none',
    show: acrossProjects(fields('issue_link_id link_type iid title state')),
  }),
  rest({
    id: 'issue.link_get',
    kind: 'read',
    description: 'Get one link between two issues.',
    route: `GET ${issue.path}/links/:issue_link_id`,
    params: inLink,
    show: linkView,
  }),
  rest({
    id: 'issue.link_create',
    kind: 'write',
    description: 'Link two issues as related, or mark one as blocking the other.',
    keywords: 'relate depends dependency blocked by mark blocks duplicate',
    route: `POST ${issue.path}/links`,
    params: {
      ...inIssue,
      target_project_id: idOrPath('project', 'Project id, path or URL; default: the same'),
      target_issue_iid: integer().required(),
      link_type: choice(['relates_to', 'blocks', 'is_blocked_by'], 'Default relates_to').needing({ tier: 'Premium' }, [
        'blocks',
        'is_blocked_by',
      ]),
    },
    prepare: ({ project_id, target_project_id = project_id }) => ({ target_project_id }),
    show: linkView,
  }),
  rest({
    id: 'issue.link_delete',
    kind: 'destructive',
    description: 'Remove the link between two issues.',
    keywords: 'unlink dependency no longer blocks',
    route: `DELETE ${issue.path}/links/:issue_link_id`,
    params: inLink,
    show: linkView,
  }),
  rest({
    ...mergeRequests,
    id: 'issue.mrs_closing',
    kind: 'read',
    description: 'List the merge requests that close an issue when they are merged.',
    keywords: 'fixes resolves closed by fix in flight',
    route: `GET ${issue.path}/closed_by`,
  }),
  rest({
    ...mergeRequests,
    id: 'issue.mrs_related',
    kind: 'read',
    description: 'List the merge requests that mention an issue.',
    keywords: 'linked referenced related',
    route: `GET ${issue.path}/related_merge_requests`,
  }),
];
