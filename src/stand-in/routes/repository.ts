import type { Json } from '../json.js';
import { projectOf, shaOf, showCommit, webUrl } from '../lookup.js';
import { pageOfRefs } from '../paging.js';
import { type RouteCall, created, found, ok, oneOf, refuse, route, text } from '../route.js';
import type { ProjectRecord } from '../state.js';

type TagRecord = ProjectRecord['tags'][number];

function showBranch(call: RouteCall, name: string): Json {
  const isDefault = name === projectOf(call).default_branch;
  return {
    name,
    commit: showCommit(call, name),
    merged: false,
    protected: isDefault,
    developers_can_push: false,
    developers_can_merge: false,
    can_push: true,
    default: isDefault,
    web_url: webUrl(call, `tree/${name}`),
  };
}

function showTag(call: RouteCall, { name, message }: TagRecord): Json {
  const release = projectOf(call).releases.find(({ tag_name }) => tag_name === name);
  const notes = release ? { tag_name: name, description: release.description } : null;
  return { name, message, target: shaOf(name), commit: showCommit(call, name), release: notes, protected: false };
}

/** GitLab's `search` for refs: a substring, or `^start`, or `end$`. */
function matches(call: RouteCall, name: string): boolean {
  const term = text(call, 'search')?.toLowerCase() ?? '';
  const anchored = `^${name.toLowerCase()}$`;
  return anchored.includes(term) && new RegExp(text(call, 'regex') ?? '').test(name);
}

/** The branch or tag that a commit is named after, from a ref or a SHA. */
function resolve({ branches, tags }: ProjectRecord, ref = ''): string | undefined {
  const names = [...branches, ...tags.map(({ name, at }) => at ?? name)];
  return tags.find(({ name }) => name === ref)?.at ?? names.find((name) => name === ref || shaOf(name) === ref);
}

export function addTag(project: ProjectRecord, tag: TagRecord, ref: string): void {
  const at = resolve(project, ref) ?? refuse(400, `Target ${ref} is invalid`);
  if (project.tags.some(({ name }) => name === tag.name)) refuse(400, `Tag ${tag.name} already exists`);
  project.tags.push({ ...tag, at });
}

const PAGING = 'page per_page pagination page_token';

export const repository = [
  route('GET /projects/:id/repository/branches', `search regex sort ${PAGING}`, (call) => {
    const names = projectOf(call).branches.filter((name) => matches(call, name));
    if (oneOf(call, 'sort', ['name_asc', 'updated_asc', 'updated_desc']) === 'updated_desc') names.reverse();
    const rows = names.map((name) => ({ name }));
    return pageOfRefs(call, rows, ({ name }) => showBranch(call, name));
  }),

  route('GET /projects/:id/repository/branches/:branch', '', (call) => {
    const branch = projectOf(call).branches.find((name) => name === call.at.branch);
    return ok(showBranch(call, found(branch, 'Branch')));
  }),

  route('GET /projects/:id/repository/commits/:sha', 'stats', (call) =>
    ok(showCommit(call, found(resolve(projectOf(call), call.at.sha), 'Commit'))),
  ),

  route('GET /projects/:id/repository/tags', `search order_by sort ${PAGING}`, (call) => {
    const tags = projectOf(call).tags.filter(({ name }) => matches(call, name));
    if (oneOf(call, 'sort', ['asc', 'desc']) !== 'asc') tags.reverse();
    return pageOfRefs(call, tags, (tag) => showTag(call, tag));
  }),

  route('GET /projects/:id/repository/tags/:tag', '', (call) => {
    const tag = projectOf(call).tags.find(({ name }) => name === call.at.tag);
    return ok(showTag(call, found(tag, 'Tag')));
  }),

  route('POST /projects/:id/repository/tags', 'tag_name* ref* message', (call) => {
    const tag = { name: text(call, 'tag_name') ?? '', message: text(call, 'message') ?? '' };
    addTag(projectOf(call), tag, text(call, 'ref') ?? '');
    return created(showTag(call, tag));
  }),
];
