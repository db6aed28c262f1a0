// Which places a request touches. An action's own request carries its declared footprint. The tables here judge a
// request that declares nothing, such as a host application's, and catch a place that a declaration forgot.
// A new action needs no entry in them.
import type { Action } from '../../action/action.js';
import { reachOf } from '../../action/request.js';
import { type JsonObject, objectsIn } from '../../common/json.js';
import type { Place, Reach } from '../../gitlab/footprint.js';
import { type GitLabRequest, isRead } from '../../ports/gitlab.js';

export const REACHES_BEYOND = 'This reaches beyond any one project.';
export const NAMES_NO_PLACE = 'Name a project or group.';

const KNOWN_ROUTES: readonly [Reach, RegExp][] = [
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

/** Parameters that name another place. One of this shape is checked unless it is declared to name none. */
const NAMES_A_PLACE = /(?:^|_)(project|group|namespace)(?:_ids?|_path)?$/;
const NOT_PLACES = ['kubernetes_namespace'];

/** GitLab resolves references such as `other/app#1` while it renders, and puts their titles in the HTML. */
const RENDERS_REFERENCES = ['gfm', 'render_html', 'include_html_description'];

const NEEDS_DESTINATION = /^POST \/(projects|groups|projects\/[^/]+\/fork|groups\/[^/]+\/transfer)$/;

function knownReachOf(request: GitLabRequest): Reach | undefined {
  const route = routeOf(request);
  if (route === 'GET /search' && valuesOf(request).scope === 'users') return 'open';
  return KNOWN_ROUTES.find(([, pattern]) => pattern.test(route))?.[0];
}

export function reachOfRequest(request: GitLabRequest): Reach {
  return request.footprint?.reach ?? knownReachOf(request) ?? 'instance';
}

/** False where no arguments could keep the action inside. One without a declared route is judged as it runs. */
export function canBeConfined({ rest, reach, params }: Action): boolean {
  return (rest ? reachOf({ route: rest.route, reach, params }) : reach) !== 'instance';
}

const routeOf = ({ method, path }: GitLabRequest): string => `${method} ${path}`;

const valuesOf = ({ query, json }: GitLabRequest): JsonObject => ({ ...query, ...json });

/** Why the request cannot be confined, whatever places it names. */
export function obstacleTo(request: GitLabRequest): string | undefined {
  const route = routeOf(request);
  const values = valuesOf(request);
  const reach = reachOfRequest(request);
  if (reach === 'instance') return REACHES_BEYOND;
  if (reach === 'owned' && placesOf(request).length === 0) return NAMES_NO_PLACE;
  // Even with its rows removed, a reply would tell whether the words occur somewhere.
  const maySearchText =
    /^GET \/(search|issues|merge_requests)$/.test(route) || (reach === 'mixed' && !knownReachOf(request));
  const searchesText = maySearchText && values.search !== undefined;
  if (searchesText && values.scope !== 'projects' && values.scope !== 'users')
    return 'This would search every project. Search in one project or group.';
  const renders = RENDERS_REFERENCES.find((name) => values[name]);
  if (renders) return `With ${renders}, GitLab would show the titles of whatever the text refers to. Leave it out.`;
  const needsDestination = reach === 'creates' || NEEDS_DESTINATION.test(route);
  return needsDestination && !namesDestination(request) ? 'Name the group that it goes into.' : undefined;
}

function namesDestination(request: GitLabRequest): boolean {
  const [owner] = placesInPath(request);
  const declared = request.footprint?.places.filter(({ kind, id }) => kind !== owner?.kind || id !== owner.id) ?? [];
  return [...declared, ...placesInValues(request)].some(({ kind }) => kind !== 'project');
}

/** Every place that the request names. If its path has an owner, that comes first. */
export function placesOf(request: GitLabRequest): Place[] {
  return [...placesInPath(request), ...placesInValues(request), ...(request.footprint?.places ?? [])];
}

function placesInPath({ path }: GitLabRequest): Place[] {
  return IN_PATHS.flatMap(([kind, pattern]) => {
    const id = pattern.exec(path)?.groups?.id;
    return id === undefined ? [] : [{ kind, id: decodeURIComponent(id) }];
  });
}

function placesInValues(request: GitLabRequest): Place[] {
  // A licence template takes `project` as text to fill in.
  const isTemplate = /^GET (\/projects\/[^/]+)?\/templates\//.test(routeOf(request));
  // Other nested values, such as a pipeline's inputs, have names of the user's own.
  const values = Object.entries(valuesOf(request)).flatMap(([name, value]): [string, unknown][] =>
    name.startsWith('allowed_to_') ? objectsIn(value).flatMap((entry) => Object.entries(entry)) : [[name, value]],
  );
  return values.flatMap(([name, value]) => {
    const isParent = name === 'parent_id' && request.path === '/groups';
    const kind = (isParent ? 'group' : NAMES_A_PLACE.exec(name)?.[1]) as Place['kind'] | undefined;
    const isExempt = NOT_PLACES.includes(name) || request.footprint?.notPlaces.includes(name);
    if (!kind || isExempt || (isTemplate && name === 'project')) return [];
    const ids = [value].flat().filter((id) => typeof id === 'string' || typeof id === 'number');
    // The slash keeps a path that is all digits from passing for an id.
    return ids.map((id) => ({ kind, id: name.endsWith('_path') && /^\d+$/.test(`${id}`) ? `${id}/` : `${id}` }));
  });
}

/** A second path that the request changes: the owner's new path in a rename, its parent in a promotion, or an epic's group. */
export function pathAffected(request: GitLabRequest, ownerPath: string): string | undefined {
  const route = routeOf(request);
  const parent = ownerPath.split('/').slice(0, -1);
  if (/^\w+ \/projects\/[^/]+\/(labels|milestones)\/([^/]+\/)?promote$/.test(route) && !isRead(request))
    return parent.join('/');
  const { path, epic_id } = valuesOf(request);
  // An epic may be in any group above the project, and its id does not tell which.
  if (epic_id !== undefined && !isRead(request)) return parent[0];
  return /^PUT \/(projects|groups)\/[^/]+$/.test(route) && typeof path === 'string'
    ? [...parent, path].join('/')
    : undefined;
}
