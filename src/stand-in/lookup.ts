/** Finds what a path names, by number or by full path, and dresses the records that many routes show. */
import { idOf, parentsOf } from './git.js';
import type { Json } from './json.js';
import type { CommitRecord, StoredRow, UserRef } from './records.js';
import { type RouteCall, found } from './route.js';
import { type Namespace, type ProjectRecord, SEEDED_AT, type State, type UserRecord } from './state.js';

const names = (id: string | undefined, number: number, path: string): boolean =>
  id === String(number) || id?.toLowerCase() === path.toLowerCase();

/** A namespace and those above it, nearest first. */
export function lineage(state: State, namespaceId: number | null): Namespace[] {
  const namespace = state.namespaces.find(({ id }) => id === namespaceId);
  return namespace ? [namespace, ...lineage(state, namespace.parent_id)] : [];
}

export function fullPath(state: State, namespaceId: number | null, ...below: string[]): string {
  const above = lineage(state, namespaceId).map(({ path }) => path);
  return [...above.reverse(), ...below].join('/');
}

export const findNamespace = (state: State, id: string | undefined): Namespace | undefined =>
  state.namespaces.find((each) => names(id, each.id, fullPath(state, each.id)));

export function groupOf({ state, at }: RouteCall, id = at.id): Namespace {
  const namespace = findNamespace(state, id);
  return found(namespace?.kind === 'group' ? namespace : undefined, 'Group');
}

export const projectPath = (state: State, project: ProjectRecord): string =>
  fullPath(state, project.namespace_id, project.path);

export function projectOf({ state, at }: RouteCall): ProjectRecord {
  const project = state.projects.find((each) => names(at.id, each.id, projectPath(state, each)));
  return found(project, 'Project');
}

/** The same call, as if its path had named that project. */
export const within = (call: RouteCall, id: number | string): RouteCall => ({
  ...call,
  at: { ...call.at, id: String(id) },
});

export type Holder = ProjectRecord | Namespace;

/** The two kinds of thing that have members, labels, milestones and variables. */
export const HOLDERS: [at: string, find: (call: RouteCall) => Holder][] = [
  ['/projects/:id', projectOf],
  ['/groups/:id', groupOf],
];

/** A project or group, and the namespaces that it inherits from. */
const withAncestors = (state: State, holder: Holder): Holder[] =>
  'kind' in holder ? lineage(state, holder.id) : [holder, ...lineage(state, holder.namespace_id)];

export const projectsIn = (state: State, holder: Holder): ProjectRecord[] =>
  state.projects.filter((project) => withAncestors(state, project).includes(holder));

/** The three places that lists and searches are asked of. */
export const REACHES: [at: string, projects: (call: RouteCall) => ProjectRecord[]][] = [
  ['', ({ state }) => state.projects],
  ['/groups/:id', (call) => projectsIn(call.state, groupOf(call))],
  ['/projects/:id', (call) => [projectOf(call)]],
];

/** The list of that name which belongs to a record. It starts empty. */
export function rowsOf<Row = StoredRow>({ lists }: State, owner: object, name: string): Row[] {
  const owned = lists.get(owner) ?? {};
  lists.set(owner, owned);
  return (owned[name] ??= []) as Row[];
}

export const inherited = (state: State, holder: Holder, name: string): StoredRow[] =>
  withAncestors(state, holder).flatMap((each) => rowsOf(state, each, name));

export function byId<T extends { id: number }>(rows: T[], id: string | number | undefined, what?: string): T {
  const row = rows.find((each) => String(each.id) === String(id));
  return found(row, what);
}

export const findUser = ({ users }: State, id: unknown): UserRecord | undefined =>
  users.find((user) => names(String(id), user.id, user.username));

export const webUrl = (call: RouteCall, page = ''): string =>
  `${call.url}/${projectPath(call.state, projectOf(call))}${page && `/-/${page}`}`;

export function showUser(call: RouteCall, { id, username }: UserRef = call.user): Json & UserRef {
  const name = findUser(call.state, id)?.name ?? username;
  return { id, username, name, state: 'active', locked: false, avatar_url: null, web_url: `${call.url}/${username}` };
}

export const signature = ({ name, username }: UserRecord): { name: string; email: string } => ({
  name,
  email: `${username}@example.com`,
});

export function showCommit(call: RouteCall, commit: CommitRecord): Json {
  const { title, body, date = SEEDED_AT, author = { name: 'Demo User', email: 'demo@example.com' } } = commit;
  const id = idOf(commit);
  return {
    id,
    short_id: id.slice(0, 8),
    created_at: date,
    parent_ids: parentsOf(projectOf(call), commit).map(idOf),
    title,
    message: body ? `${title}\n\n${body}\n` : `${title}\n`,
    author_name: author.name,
    author_email: author.email,
    authored_date: date,
    committer_name: author.name,
    committer_email: author.email,
    committed_date: date,
    trailers: {},
    extended_trailers: {},
    web_url: webUrl(call, `commit/${id}`),
  };
}
