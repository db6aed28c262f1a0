/** Branches and tags. */
import { discard } from '../collection.js';
import { branchTip, commitNamed, contains, idOf, resolve, shaOf } from '../git.js';
import type { Json } from '../json.js';
import { projectOf, showCommit, webUrl } from '../lookup.js';
import { pageOfRefs } from '../paging.js';
import { deleteBranch, isRefName, push } from '../push.js';
import type { CommitRecord } from '../records.js';
import { type RouteCall, created, found, NO_CONTENT, ok, oneOf, refuse, route, text } from '../route.js';
import type { ProjectRecord } from '../state.js';
import { isProtected } from './settings.js';

type TagRecord = ProjectRecord['tags'][number];

const AT = '/projects/:id/repository';

const tipOf = (call: RouteCall, branch: string): CommitRecord => found(branchTip(projectOf(call), branch), 'Branch');

function showBranch(call: RouteCall, name: string): Json {
  const [project, tip] = [projectOf(call), tipOf(call, name)];
  const main = resolve(project);
  const isDefault = name === project.default_branch;
  return {
    name,
    commit: showCommit(call, tip),
    merged: tip.name !== main?.name && contains(project, main, tip),
    protected: isDefault || isProtected(call, 'branches', name),
    developers_can_push: false,
    developers_can_merge: false,
    can_push: true,
    default: isDefault,
    web_url: webUrl(call, `tree/${name}`),
  };
}

function showTag(call: RouteCall, { name, message, at = name }: TagRecord): Json {
  const release = projectOf(call).releases.find(({ tag_name }) => tag_name === name);
  const commit = commitNamed(projectOf(call), at);
  return {
    ...{ name, message, target: message ? shaOf(`tag ${name}`) : idOf(commit), commit: showCommit(call, commit) },
    release: release ? { tag_name: name, description: release.description } : null,
    protected: isProtected(call, 'tags', name),
  };
}

const tagOf = (call: RouteCall): TagRecord =>
  found(
    projectOf(call).tags.find(({ name }) => name === call.at.tag),
    'Tag',
  );

/** GitLab's `search` for refs: a substring, or `^start`, or `end$`. */
function matches(call: RouteCall, name: string): boolean {
  const term = text(call, 'search')?.toLowerCase() ?? '';
  const anchored = `^${name.toLowerCase()}$`;
  return anchored.includes(term) && new RegExp(text(call, 'regex') ?? '').test(name);
}

export function addTag(project: ProjectRecord, tag: TagRecord, ref: string): TagRecord {
  const commit = resolve(project, ref) ?? refuse(400, `Target ${ref} is invalid`);
  if (project.tags.some(({ name }) => name === tag.name)) refuse(400, `Tag ${tag.name} already exists`);
  const added = { ...tag, at: commit.name };
  project.tags.push(added);
  return added;
}

const PAGING = 'page per_page pagination page_token';

export const repository = [
  route(`GET ${AT}/branches`, `search regex sort ${PAGING}`, (call) => {
    const names = projectOf(call).branches.filter((name) => matches(call, name));
    const sort = oneOf(call, 'sort', ['name_asc', 'updated_asc', 'updated_desc']) ?? 'name_asc';
    const rows = names.map((name) => ({ name, date: sort === 'name_asc' ? '' : (tipOf(call, name).date ?? '') }));
    rows.sort((a, b) => a.date.localeCompare(b.date));
    return pageOfRefs(call, sort === 'updated_desc' ? rows.reverse() : rows, ({ name }) => showBranch(call, name));
  }),

  route(`GET ${AT}/branches/:branch`, '', (call) => ok(showBranch(call, call.at.branch ?? ''))),

  route(`POST ${AT}/branches`, 'branch* ref*', (call) => {
    const [project, name = '', ref] = [projectOf(call), text(call, 'branch'), text(call, 'ref')];
    if (!isRefName(name)) refuse(400, 'Branch name is invalid');
    if (project.branches.includes(name)) refuse(400, 'Branch already exists');
    push(call, name, resolve(project, ref) ?? refuse(400, `Invalid reference name: ${ref}`));
    return created(showBranch(call, name));
  }),

  route(`DELETE ${AT}/branches/:branch`, '', (call) => {
    const name = call.at.branch ?? '';
    if (showBranch(call, name).default) refuse(400, 'The default branch of a project cannot be deleted.');
    deleteBranch(call, name);
    return NO_CONTENT;
  }),

  route(`DELETE ${AT}/merged_branches`, '', (call) => {
    const branches = projectOf(call).branches.map((name) => showBranch(call, name));
    for (const branch of branches) if (branch.merged && !branch.protected) deleteBranch(call, String(branch.name));
    return { status: 202, json: { message: '202 Accepted' } };
  }),

  route(`GET ${AT}/tags`, `search order_by sort ${PAGING}`, (call) => {
    const tags = projectOf(call).tags.filter(({ name }) => matches(call, name));
    const order = oneOf(call, 'order_by', ['updated', 'name', 'version']) ?? 'updated';
    if (order !== 'updated') tags.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: order === 'version' }));
    if (oneOf(call, 'sort', ['asc', 'desc']) !== 'asc') tags.reverse();
    return pageOfRefs(call, tags, (tag) => showTag(call, tag));
  }),

  route(`GET ${AT}/tags/:tag`, '', (call) => ok(showTag(call, tagOf(call)))),

  route(`POST ${AT}/tags`, 'tag_name* ref* message', (call) => {
    const tag = { name: text(call, 'tag_name') ?? '', message: text(call, 'message') ?? '' };
    return created(showTag(call, addTag(projectOf(call), tag, text(call, 'ref') ?? '')));
  }),

  route(`DELETE ${AT}/tags/:tag`, '', (call) => {
    const [project, tag] = [projectOf(call), tagOf(call)];
    discard(project.tags, tag);
    project.releases = project.releases.filter(({ tag_name }) => tag_name !== tag.name);
    return NO_CONTENT;
  }),
];
