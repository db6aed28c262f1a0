// Which of GitLab's routes can be held to a set of projects, and which places a request touches.
import type { Action } from '../../action/action.js';
import type { JsonObject } from '../../common/json.js';
import type { GitLabRequest } from '../../ports/gitlab.js';

/** A project, group or namespace, by number or by full path. */
export interface Place {
  readonly kind: 'project' | 'group' | 'namespace';
  readonly id: string;
}

/**
 * - `owned`: the path names a project or a group.
 * - `creates`: it makes one, in a namespace that its parameters name.
 * - `mixed`: it reads across the instance, and each object in the reply says where it is from.
 * - `open`: it holds nothing of any project.
 */
type RouteKind = 'owned' | 'creates' | 'mixed' | 'open';

const ROUTE_KINDS: readonly [RouteKind, RegExp][] = [
  ['owned', /^\w+ \/(projects|groups)\/(?!(user|import|import-relation|remote-import|remote-import-s3)(\/|$))[^/]/],
  ['creates', /^POST \/(projects|groups)$/],
  ['mixed', /^GET \/(projects|groups|namespaces|issues|merge_requests|todos|events|search)$/],
  ['mixed', /^GET \/(issues|namespaces|registry\/repositories)\/[^/]+$/],
  ['mixed', /^GET \/users\/[^/]+\/(projects|starred_projects|contributed_projects|events)$/],
  ['open', /^GET \/(user|user\/status|users|users\/[^/]+(\/status)?|version|metadata|personal_access_tokens\/self)$/],
  ['open', /^GET \/templates\/|^POST \/markdown$/],
];

const IN_PATHS: readonly [Place['kind'], RegExp][] = [
  ['project', /^\/projects\/(?<id>[^/]+)/],
  ['group', /^\/groups\/(?<id>[^/]+)/],
  ['project', /^\/groups\/[^/]+\/projects\/(?!shared$)(?<id>[^/]+)$/],
  ['project', /^\/projects\/[^/]+\/(fork|import_project_members|job_token_scope\/allowlist)\/(?<id>[^/]+)$/],
  ['group', /^\/projects\/[^/]+\/job_token_scope\/groups_allowlist\/(?<id>[^/]+)$/],
];

/** Parameters that name another place. A new one of this shape is checked until it is listed below. */
const NAMES_A_PLACE = /(?:^|_)(project|group|namespace)(?:_ids?|_path)?$/;
const NOT_PLACES = ['kubernetes_namespace'];

/** GitLab resolves references such as `other/app#1` while it renders, and puts their titles in the HTML. */
const RENDERS_REFERENCES = ['gfm', 'render_html', 'include_html_description'];

const NEEDS_DESTINATION = /^POST \/(projects|groups|projects\/[^/]+\/fork|groups\/[^/]+\/transfer)$/;

/** `route` is a request's method and path, or a declared route. `undefined` if it cannot be confined. */
export function routeKindOf(route: string): RouteKind | undefined {
  return ROUTE_KINDS.find(([, pattern]) => pattern.test(route))?.[0];
}

/** False where no arguments could keep the action inside. One without a declared route is judged as it runs. */
export function canBeConfined({ rest, params }: Action): boolean {
  if (!rest) return true;
  if (rest.route === 'GET /search') return 'project_id' in params || 'group_id' in params;
  return routeKindOf(rest.route) !== undefined;
}

export const routeOf = ({ method, path }: GitLabRequest): string => `${method} ${path}`;

export const valuesOf = ({ query, json }: GitLabRequest): JsonObject => ({ ...query, ...json });

/** Why the request cannot be confined, whatever places it names. */
export function obstacleTo(request: GitLabRequest): string | undefined {
  const route = routeOf(request);
  const values = valuesOf(request);
  if (!routeKindOf(route)) return 'This reaches beyond any one project.';
  // Even with its rows removed, a reply would tell whether the words occur somewhere.
  const searchesText = /^GET \/(search|issues|merge_requests)$/.test(route) && values.search !== undefined;
  if (searchesText && values.scope !== 'projects' && values.scope !== 'users')
    return 'This would search every project. Search in one project or group.';
  const renders = RENDERS_REFERENCES.find((name) => values[name]);
  if (renders) return `With ${renders}, GitLab would show the titles of whatever the text refers to. Leave it out.`;
  if (NEEDS_DESTINATION.test(route) && !placesInValues(request).some(({ kind }) => kind !== 'project'))
    return 'Name the group that it goes into.';
  return undefined;
}

/** The places in the path, the owner first. */
export function placesInPath({ path }: GitLabRequest): Place[] {
  return IN_PATHS.flatMap(([kind, pattern]) => {
    const id = pattern.exec(path)?.groups?.id;
    return id === undefined ? [] : [{ kind, id: decodeURIComponent(id) }];
  });
}

export function placesInValues(request: GitLabRequest): Place[] {
  // A licence template takes `project` as text to fill in.
  const isTemplate = /^GET (\/projects\/[^/]+)?\/templates\//.test(routeOf(request));
  return Object.entries(valuesOf(request)).flatMap(([name, value]) => {
    const isParent = name === 'parent_id' && request.path === '/groups';
    const kind = (isParent ? 'group' : NAMES_A_PLACE.exec(name)?.[1]) as Place['kind'] | undefined;
    if (!kind || NOT_PLACES.includes(name) || (isTemplate && name === 'project')) return [];
    const ids = [value].flat().filter((id) => typeof id === 'string' || typeof id === 'number');
    // The slash keeps a path that is all digits from passing for an id.
    return ids.map((id) => ({ kind, id: name.endsWith('_path') && /^\d+$/.test(`${id}`) ? `${id}/` : `${id}` }));
  });
}

/** The path beside its owner that a request changes: the new name in a rename, the parent in a promotion. */
export function pathAffected(request: GitLabRequest, ownerPath: string): string | undefined {
  const route = routeOf(request);
  const parent = ownerPath.split('/').slice(0, -1);
  if (/^\w+ \/projects\/[^/]+\/(labels|milestones)\/([^/]+\/)?promote$/.test(route) && request.method !== 'GET')
    return parent.join('/');
  const { path } = valuesOf(request);
  return /^PUT \/\w+\/[^/]+$/.test(route) && typeof path === 'string' ? [...parent, path].join('/') : undefined;
}
