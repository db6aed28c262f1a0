// The URIs and names are those of jmrplens/gitlab-mcp-server, so that what users have attached or saved still opens.
import type { JsonObject } from '../../../../core/common/json.js';
import type { ResourceLine } from './action-resource.js';

const GROUP = 'gitlab://group/{group_id}';
const PROJECT = 'gitlab://project/{project_id}';
const MR = `${PROJECT}/mr/{merge_request_iid}`;
const PIPELINE = `${PROJECT}/pipeline/{pipeline_id}`;

type ResourceParams = ResourceLine['params'];

function plain(uri: string, name: string, action: string, description: string, params?: ResourceParams): ResourceLine {
  return { uri, name, action, description, params };
}

function watched(...line: Parameters<typeof plain>): ResourceLine {
  return { ...plain(...line), subscribable: true };
}

function page(filters?: JsonObject): ResourceParams {
  return (variables) => ({ ...variables, ...filters, per_page: 100 });
}

/** With the same query as `merge_request.wait`, so that one poll serves both. */
const asWaitsReadIt: ResourceParams = (variables) => ({ ...variables, include_rebase_in_progress: true });

const orEarlier: ResourceParams = (variables) => ({ ...variables, or_earlier: true });

function renaming(variable: string, param: string): ResourceParams {
  return ({ [variable]: value, ...others }) => ({ ...others, [param]: value });
}

// prettier-ignore
export const GITLAB_RESOURCES: readonly ResourceLine[] = [
  plain('gitlab://user/current', 'current_user', 'user.current', 'The signed-in user'),
  plain('gitlab://groups', 'groups', 'group.list', 'Your groups', page()),
  watched('gitlab://snippet/{snippet_id}', 'snippet', 'snippet.get', 'A personal snippet'),

  watched(GROUP, 'group', 'group.get', 'A group'),
  plain(`${GROUP}/members`, 'group_members', 'group.members', "A group's members, inherited ones too", page()),
  plain(`${GROUP}/projects`, 'group_projects', 'group.projects', "A group's projects", page()),
  watched(`${GROUP}/label/{label_id}`, 'group_label', 'group.group_label_get', "A group's label, by id or name"),
  watched(`${GROUP}/milestone/{milestone_iid}`, 'group_milestone', 'group.group_milestone_get', "A group's milestone"),

  watched(PROJECT, 'project', 'project.get', 'A project'),
  plain(`${PROJECT}/members`, 'project_members', 'project.members', "A project's members, inherited ones too", page()),
  plain(`${PROJECT}/labels`, 'project_labels', 'project.label_list', "A project's labels", page({ with_counts: true })),
  watched(`${PROJECT}/label/{label_id}`, 'label', 'project.label_get', 'A label, by id or name'),
  plain(`${PROJECT}/milestones`, 'project_milestones', 'project.milestone_list', "A project's milestones", page()),
  watched(`${PROJECT}/milestone/{milestone_iid}`, 'milestone', 'project.milestone_get', 'A milestone'),
  watched(`${PROJECT}/board/{board_id}`, 'board', 'project.board_get', 'An issue board'),
  plain(`${PROJECT}/issues`, 'project_issues', 'issue.list', "A project's open issues", page({ state: 'opened' })),
  watched(`${PROJECT}/issue/{issue_iid}`, 'issue', 'issue.get', 'An issue'),
  watched(`${PROJECT}/wiki/{slug}`, 'wiki_page', 'wiki.get', 'A wiki page'),
  watched(`${PROJECT}/snippet/{snippet_id}`, 'project_snippet', 'snippet.project_get', "A project's snippet"),

  watched(MR, 'merge_request', 'merge_request.get', 'A merge request', asWaitsReadIt),
  watched(`${MR}/notes`, 'merge_request_notes', 'mr_review.note_list', "A merge request's comments", page()),
  watched(`${MR}/discussions`, 'merge_request_discussions', 'mr_review.discussion_list', "A merge request's threads", page()),

  plain(`${PROJECT}/branches`, 'project_branches', 'branch.list', "A project's branches", page()),
  watched(`${PROJECT}/branch/{branch}`, 'branch', 'branch.get', 'A branch', renaming('branch', 'branch_name')),
  plain(`${PROJECT}/tags`, 'project_tags', 'tag.list', "A project's tags", page()),
  watched(`${PROJECT}/tag/{tag_name}`, 'tag', 'tag.get', 'A tag'),
  plain(`${PROJECT}/commit/{sha}`, 'commit', 'repository.commit_get', 'A commit'),
  watched(`${PROJECT}/file/{ref}/{+path}`, 'file_blob', 'repository.file_get', 'A file at a branch, tag or commit', renaming('path', 'file_path')),
  plain(`${PROJECT}/releases`, 'project_releases', 'release.list', "A project's releases", page()),
  watched(`${PROJECT}/release/{tag_name}`, 'release', 'release.get', 'A release'),

  watched(`${PROJECT}/pipelines/latest`, 'latest_pipeline', 'pipeline.latest', "The default branch's latest pipeline", orEarlier),
  watched(PIPELINE, 'pipeline', 'pipeline.get', 'A pipeline'),
  watched(`${PIPELINE}/jobs`, 'pipeline_jobs', 'job.list', "A pipeline's jobs", page()),
  watched(`${PROJECT}/job/{job_id}`, 'job', 'job.get', 'A CI job'),
  watched(`${PROJECT}/environment/{environment_id}`, 'environment', 'environment.get', 'An environment'),
  watched(`${PROJECT}/deployment/{deployment_id}`, 'deployment', 'environment.deployment_get', 'A deployment'),
  watched(`${PROJECT}/deploy_key/{deploy_key_id}`, 'deploy_key', 'access.deploy_key_get', 'A deploy key'),
  watched(`${PROJECT}/feature_flag/{name}`, 'feature_flag', 'feature_flags.feature_flag_get', 'A feature flag'),
];
