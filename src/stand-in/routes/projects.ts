import type { Json } from '../json.js';
import { findNamespace, fullPath, projectOf, projectPath } from '../lookup.js';
import { badParameter, type RouteCall, created, flag, found, ok, oneOf, refuse, route, text } from '../route.js';
import { emptyProject, type ProjectRecord, SEEDED_AT, type State } from '../state.js';
import { showNamespace } from './namespaces.js';
import { advanceTransfer, startTransfer } from './transfers.js';

function showProject(call: RouteCall, project: ProjectRecord): Json {
  const { id, name, path, description, visibility, default_branch } = project;
  const path_with_namespace = projectPath(call.state, project);
  return {
    ...{ id, name, path, description, visibility, default_branch, path_with_namespace },
    name_with_namespace: fullPath(call.state, project.namespace_id, name).replaceAll('/', ' / '),
    namespace: showNamespace(call, found(findNamespace(call.state, String(project.namespace_id)))),
    web_url: `${call.url}/${path_with_namespace}`,
    http_url_to_repo: `${call.url}/${path_with_namespace}.git`,
    ssh_url_to_repo: `git@127.0.0.1:${path_with_namespace}.git`,
    topics: [],
    archived: false,
    empty_repo: project.branches.length === 0,
    open_issues_count: project.issues.length,
    star_count: 0,
    forks_count: 0,
    created_at: SEEDED_AT,
    last_activity_at: SEEDED_AT,
    runners_token: 'GR1348941-stand-in-project-secret',
  };
}

const taken = (state: State, namespaceId: number, path: string): boolean =>
  state.projects.some((each) => each.namespace_id === namespaceId && each.path.toLowerCase() === path.toLowerCase());

const CREATE = `name path namespace_id description visibility default_branch initialize_with_readme topics import_url
  issues_enabled merge_requests_enabled wiki_enabled jobs_enabled lfs_enabled merge_method squash_option ci_config_path
  only_allow_merge_if_pipeline_succeeds only_allow_merge_if_all_discussions_are_resolved template_name
  remove_source_branch_after_merge request_access_enabled`;

export const projects = [
  route('GET /projects/:id', 'statistics license with_custom_attributes', (call) =>
    ok(showProject(call, advanceTransfer(call.state, projectOf(call)))),
  ),

  route('POST /projects', CREATE, (call) => {
    const { state } = call;
    const name = text(call, 'name') || text(call, 'path');
    if (!name) badParameter('name, path are missing, at least one parameter must be provided');
    const path = text(call, 'path') || name.toLowerCase().replace(/[^\w.]+/g, '-');
    const namespace = found(findNamespace(state, text(call, 'namespace_id') ?? call.user.username), 'Namespace');
    if (taken(state, namespace.id, path)) {
      refuse(400, { name: ['has already been taken'], path: ['has already been taken'] });
    }
    const default_branch = text(call, 'default_branch') || 'main';
    const project = {
      ...emptyProject(++state.lastId, path, namespace.id),
      name,
      default_branch,
      description: text(call, 'description') ?? null,
      visibility: oneOf(call, 'visibility', ['private', 'internal', 'public']) ?? 'private',
      branches: flag(call, 'initialize_with_readme') ? [default_branch] : [],
    };
    state.projects.push(project);
    return created(showProject(call, project));
  }),

  route('PUT /projects/:id/transfer', 'namespace*', (call) => {
    const project = projectOf(call);
    const { id } = found(findNamespace(call.state, text(call, 'namespace')), 'Namespace');
    if (id === project.namespace_id) refuse(400, 'Project is already in this namespace.');
    if (taken(call.state, id, project.path)) {
      refuse(400, 'Project with same name or path in target namespace already exists');
    }
    startTransfer(call, project, fullPath(call.state, id), () => (project.namespace_id = id));
    return ok(showProject(call, project));
  }),
];
