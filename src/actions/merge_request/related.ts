// What belongs to a merge request: commits, pipelines, issues and reviewers.
import { fields, inMergeRequest, list, rest, text } from '../../core/action/index.js';
import { commitRow } from '../entities/commit.js';
import { mergeRequest } from '../families/parents.js';
import { pipelineView } from '../entities/pipeline.js';

const commits = { list: 'commits', show: commitRow };
const withCommits = { ...inMergeRequest, commits: list(text(), 'SHAs').required() };
// An issue in an outside tracker has only an id and a title.
const issues = { params: inMergeRequest, list: 'issues', show: fields('id iid project_id title state') };

export default [
  rest({
    ...commits,
    id: 'merge_request.commits',
    tool: 'gitlab_mr_commits',
    kind: 'read',
    description: 'List the commits of a merge request.',
    keywords: 'included contains',
    route: `GET ${mergeRequest.path}/commits`,
    params: inMergeRequest,
  }),
  rest({
    ...commits,
    id: 'merge_request.context_commits_list',
    tool: 'gitlab_list_mr_context_commits',
    kind: 'read',
    description: "List a merge request's context commits: merged ones that it shows as background.",
    route: `GET ${mergeRequest.path}/context_commits`,
    params: inMergeRequest,
    paging: 'none',
  }),
  rest({
    ...commits,
    id: 'merge_request.context_commits_create',
    tool: 'gitlab_create_mr_context_commits',
    kind: 'write',
    description: 'Attach already merged commits to a merge request as context.',
    route: `POST ${mergeRequest.path}/context_commits`,
    params: withCommits,
  }),
  rest({
    id: 'merge_request.context_commits_delete',
    tool: 'gitlab_delete_mr_context_commits',
    kind: 'destructive',
    description: 'Remove context commits from a merge request.',
    route: `DELETE ${mergeRequest.path}/context_commits`,
    params: withCommits,
  }),
  rest({
    id: 'merge_request.pipelines',
    tool: 'gitlab_mr_pipelines',
    kind: 'read',
    description: 'List the pipelines of a merge request, newest first.',
    keywords: 'CI checks builds status checks pass',
    route: `GET ${mergeRequest.path}/pipelines`,
    params: inMergeRequest,
    list: 'pipelines',
    show: fields('id project_id status ref sha created_at'),
  }),
  rest({
    id: 'merge_request.create_pipeline',
    tool: 'gitlab_mr_create_pipeline',
    kind: 'write',
    description: 'Run a new pipeline for a merge request.',
    keywords: 'trigger start CI checks build',
    uses: ['pipeline.create'],
    route: `POST ${mergeRequest.path}/pipelines`,
    params: inMergeRequest,
    show: pipelineView,
  }),
  rest({
    ...issues,
    id: 'merge_request.issues_closed',
    tool: 'gitlab_mr_issues_closed',
    kind: 'read',
    description: 'List the issues that merging a merge request will close.',
    keywords: 'fixes resolves',
    route: `GET ${mergeRequest.path}/closes_issues`,
  }),
  rest({
    ...issues,
    id: 'merge_request.related_issues',
    tool: 'gitlab_mr_related_issues',
    kind: 'read',
    description: 'List the issues that a merge request mentions.',
    keywords: 'linked referenced',
    needs: { version: '17.1', instead: 'merge_request.issues_closed gives those that it closes.' },
    route: `GET ${mergeRequest.path}/related_issues`,
  }),
  rest({
    id: 'merge_request.reviewers',
    tool: 'gitlab_mr_reviewers',
    kind: 'read',
    description: "List a merge request's reviewers, and how far each has got.",
    keywords: 'who reviewing requested changes',
    route: `GET ${mergeRequest.path}/reviewers`,
    params: inMergeRequest,
    list: 'reviewers',
    show: fields('user.id user.username user.name state'),
  }),
];
