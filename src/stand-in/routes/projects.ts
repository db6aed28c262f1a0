import { discard } from '../collection.js';
import { dayAt } from '../days.js';
import type { Json } from '../json.js';
import { findNamespace, fullPath, projectOf, projectPath, rowsOf, within } from '../lookup.js';
import { addCommit, push } from '../push.js';
import {
  badParameter,
  type RouteCall,
  created,
  flag,
  found,
  given,
  NOT_MODIFIED,
  now,
  ok,
  oneOf,
  refuse,
  route,
  text,
} from '../route.js';
import { jobsInConfig } from '../runs.js';
import { emptyProject, type ProjectRecord, SEEDED_AT, type State } from '../state.js';
import { addOwner, showNamespace } from './namespaces.js';
import { advanceTransfer, startTransfer } from './transfers.js';

export function showProject(call: RouteCall, project: ProjectRecord): Json {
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
    open_issues_count: project.issues.filter(({ state }) => state === 'opened').length,
    star_count: rowsOf(call.state, project, 'stars').length,
    forks_count: 0,
    created_at: SEEDED_AT,
    last_activity_at: call.state.events.find(({ project_id }) => project_id === id)?.created_at ?? SEEDED_AT,
    runners_token: 'GR1348941-stand-in-project-secret',
    ...project.settings,
  };
}

const taken = (state: State, namespaceId: number, path: string): boolean =>
  state.projects.some((each) => each.namespace_id === namespaceId && each.path.toLowerCase() === path.toLowerCase());

const SETTINGS = `topics issues_enabled merge_requests_enabled wiki_enabled jobs_enabled lfs_enabled packages_enabled
  merge_method squash_option ci_config_path only_allow_merge_if_pipeline_succeeds allow_merge_on_skipped_pipeline
  only_allow_merge_if_all_discussions_are_resolved remove_source_branch_after_merge request_access_enabled build_timeout
  autoclose_referenced_issues suggestion_commit_message merge_commit_template squash_commit_template shared_runners_enabled`;
const ABOUT = 'name path description visibility default_branch';
const TAKEN = { name: ['has already been taken'], path: ['has already been taken'] };

const scheduledSuffix = ({ id }: ProjectRecord): string => `-deletion_scheduled-${id}`;

const visibilityIn = (call: RouteCall): string | undefined =>
  oneOf(call, 'visibility', ['private', 'internal', 'public']);

function add(call: RouteCall, name: string, path: string, namespaceId?: string): ProjectRecord {
  const { state } = call;
  const namespace = found(findNamespace(state, namespaceId ?? call.user.username), 'Namespace');
  if (taken(state, namespace.id, path)) refuse(400, TAKEN);
  const project = {
    ...emptyProject(++state.lastId, path, namespace.id),
    name,
    ci: jobsInConfig,
    description: text(call, 'description') ?? null,
    visibility: visibilityIn(call) ?? 'private',
    settings: { ...given(call, SETTINGS), created_at: now() },
  };
  state.projects.push(project);
  addOwner(call, project);
  return project;
}

export const projects = [
  route('GET /projects/:id', 'statistics license with_custom_attributes', (call) =>
    ok(showProject(call, advanceTransfer(call.state, projectOf(call)))),
  ),

  route(
    'POST /projects',
    `${ABOUT} ${SETTINGS} namespace_id initialize_with_readme import_url template_name`,
    (call) => {
      const name = text(call, 'name') || text(call, 'path');
      if (!name) badParameter('name, path are missing, at least one parameter must be provided');
      const path = text(call, 'path') || name.toLowerCase().replace(/[^\w.]+/g, '-');
      const project = add(call, name, path, text(call, 'namespace_id'));
      project.default_branch = text(call, 'default_branch') || 'main';
      if (flag(call, 'initialize_with_readme')) {
        const [inside, files] = [
          within(call, project.id),
          new Map([['README.md', { bytes: Buffer.from(`# ${name}\n`) }]]),
        ];
        push(inside, project.default_branch, addCommit(inside, 'Initial commit', [], files));
      }
      return created(showProject(call, project));
    },
  ),

  route('PUT /projects/:id', `${ABOUT} ${SETTINGS}`, (call) => {
    const [project, path, branch] = [projectOf(call), text(call, 'path'), text(call, 'default_branch')];
    if (path && path !== project.path && taken(call.state, project.namespace_id, path)) refuse(400, TAKEN);
    if (branch && !project.branches.includes(branch)) {
      refuse(400, { base: [`Could not change HEAD: branch '${branch}' does not exist`] });
    }
    visibilityIn(call);
    Object.assign(project, given(call, ABOUT));
    Object.assign(project.settings, given(call, SETTINGS));
    return ok(showProject(call, project));
  }),

  route('POST /projects/:id/fork', 'namespace_id namespace_path name path description visibility', (call) => {
    const source = projectOf(call);
    const namespace = text(call, 'namespace_id') ?? text(call, 'namespace_path');
    const fork = add(call, text(call, 'name') ?? source.name, text(call, 'path') ?? source.path, namespace);
    const { default_branch, branches, heads, tags, history, ci } = source;
    Object.assign(fork, { default_branch, ci, ...structuredClone({ branches, heads, tags }), history: [...history] });
    fork.settings.forked_from_project = { id: source.id, path_with_namespace: projectPath(call.state, source) };
    source.settings.forks_count = Number(source.settings.forks_count ?? 0) + 1;
    return created(showProject(call, fork));
  }),

  ...[true, false].flatMap((on) => [
    route(`POST /projects/:id/${on ? '' : 'un'}archive`, '', (call) => {
      projectOf(call).settings.archived = on;
      return created(showProject(call, projectOf(call)));
    }),
    route(`POST /projects/:id/${on ? '' : 'un'}star`, '', (call) => {
      const stars = rowsOf<number>(call.state, projectOf(call), 'stars');
      if (stars.includes(call.user.id) === on) return NOT_MODIFIED;
      if (on) stars.push(call.user.id);
      else discard(stars, call.user.id);
      return created(showProject(call, projectOf(call)));
    }),
  ]),

  // GitLab keeps a deleted project for a while, under another name.
  route('DELETE /projects/:id', 'permanently_remove full_path', (call) => {
    const project = projectOf(call);
    const isMarked = Boolean(project.settings.marked_for_deletion_on);
    if (flag(call, 'permanently_remove')) {
      if (!isMarked) refuse(400, 'Project must be marked for deletion first.');
      if (text(call, 'full_path') !== projectPath(call.state, project)) refuse(400, '`full_path` is incorrect.');
      discard(call.state.projects, project);
    } else {
      if (isMarked) refuse(400, 'Project has already been marked for deletion');
      for (const key of ['name', 'path'] as const) project[key] += scheduledSuffix(project);
      project.settings.marked_for_deletion_on = dayAt();
    }
    return { status: 202, json: { message: '202 Accepted' } };
  }),

  route('POST /projects/:id/restore', '', (call) => {
    const project = projectOf(call);
    for (const key of ['name', 'path'] as const) project[key] = project[key].replace(scheduledSuffix(project), '');
    project.settings.marked_for_deletion_on = null;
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
