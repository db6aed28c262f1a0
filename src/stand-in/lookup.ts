/** Finds what a path names, by number or by full path, and dresses the records that many routes show. */
import type { Json } from './json.js';
import { createHash } from 'node:crypto';
import { type RouteCall, found } from './route.js';
import { type Namespace, type ProjectRecord, SEEDED_AT, type State } from './state.js';

const names = (id: string | undefined, number: number, path: string): boolean =>
  id === String(number) || id?.toLowerCase() === path.toLowerCase();

export function fullPath(state: State, namespaceId: number | null, ...below: string[]): string {
  const namespace = state.namespaces.find(({ id }) => id === namespaceId);
  return namespace ? fullPath(state, namespace.parent_id, namespace.path, ...below) : below.join('/');
}

export const findNamespace = (state: State, id: string | undefined): Namespace | undefined =>
  state.namespaces.find((each) => names(id, each.id, fullPath(state, each.id)));

export const projectPath = (state: State, project: ProjectRecord): string =>
  fullPath(state, project.namespace_id, project.path);

export function projectOf({ state, at }: RouteCall): ProjectRecord {
  const project = state.projects.find((each) => names(at.id, each.id, projectPath(state, each)));
  return found(project, 'Project');
}

export const webUrl = (call: RouteCall, page = ''): string =>
  `${call.url}/${projectPath(call.state, projectOf(call))}${page && `/-/${page}`}`;

export function showUser({ url, user }: RouteCall): Json {
  return { ...user, state: 'active', locked: false, avatar_url: null, web_url: `${url}/${user.username}` };
}

export const shaOf = (ref: string): string => createHash('sha1').update(ref).digest('hex');

/** The commit at the tip of a branch or tag. */
export function showCommit(call: RouteCall, name: string): Json {
  const ref = projectOf(call).tags.find((tag) => tag.name === name)?.at ?? name;
  const id = shaOf(ref);
  return {
    id,
    short_id: id.slice(0, 8),
    created_at: SEEDED_AT,
    parent_ids: [shaOf(id)],
    title: `Update ${ref}`,
    message: `Update ${ref}\n\nBring the code and its tests up to date.\n`,
    author_name: 'Demo User',
    author_email: 'demo@example.com',
    authored_date: SEEDED_AT,
    committer_name: 'Demo User',
    committer_email: 'demo@example.com',
    committed_date: SEEDED_AT,
    trailers: {},
    extended_trailers: {},
    web_url: webUrl(call, `commit/${id}`),
  };
}
