import { discard } from '../collection.js';
import { commitNamed, tagTip } from '../git.js';
import type { Json } from '../json.js';
import { byId, groupOf, projectOf, projectsIn, showCommit, showUser, webUrl, within } from '../lookup.js';
import { page } from '../paging.js';
import { type RouteCall, created, found, given, list, now, ok, oneOf, refuse, route, text } from '../route.js';
import type { LinkRecord, ReleaseRecord } from '../state.js';
import { addTag } from './repository.js';

const releasePage = (call: RouteCall, { tag_name }: ReleaseRecord): string =>
  webUrl(call, `releases/${encodeURIComponent(tag_name)}`);

const showLink = (call: RouteCall, release: ReleaseRecord, { direct_asset_path, ...link }: LinkRecord): Json => ({
  ...link,
  direct_asset_url: direct_asset_path ? `${releasePage(call, release)}/downloads${direct_asset_path}` : link.url,
});

function showRelease(call: RouteCall, release: ReleaseRecord): Json {
  const { links, ...fields } = release;
  return {
    ...fields,
    released_at: release.released_at ?? release.created_at,
    upcoming_release: false,
    author: showUser(call),
    commit: showCommit(
      call,
      tagTip(projectOf(call), release.tag_name) ?? commitNamed(projectOf(call), release.tag_name),
    ),
    assets: { count: links.length, sources: [], links: links.map((link) => showLink(call, release, link)) },
    _links: { self: releasePage(call, release) },
  };
}

const releaseOf = (call: RouteCall): ReleaseRecord =>
  found(projectOf(call).releases.find(({ tag_name }) => tag_name === call.at.tag));

function addLink(call: RouteCall, release: ReleaseRecord): LinkRecord {
  const link = {
    id: ++call.state.lastId,
    name: text(call, 'name') ?? '',
    url: text(call, 'url') ?? '',
    link_type: oneOf(call, 'link_type', ['other', 'runbook', 'image', 'package']) ?? 'other',
    direct_asset_path: text(call, 'direct_asset_path'),
  };
  if (!/^(https?|ftp):\/\//.test(link.url)) refuse(400, ['Url is blocked: Only allowed schemes are http, https, ftp']);
  if (release.links.some(({ url }) => url === link.url)) refuse(400, ['Url has already been taken']);
  if (release.links.some(({ name }) => name === link.name)) refuse(400, ['Name has already been taken']);
  release.links.push(link);
  return link;
}

const linkOf = (call: RouteCall): LinkRecord => byId(releaseOf(call).links, call.at.link);

function setDates(call: RouteCall, release: ReleaseRecord): void {
  const milestones = list(call, 'milestones')?.map((title) => ({ title }));
  Object.assign(release, given(call, 'released_at'), milestones && { milestones });
}

const LINK = '/projects/:id/releases/:tag/assets/links/:link';
const CREATE = 'tag_name* name description ref tag_message assets milestones released_at';

export const releases = [
  route('GET /projects/:id/releases', 'order_by sort page per_page', (call) =>
    page(call, projectOf(call).releases.toReversed(), (release) => showRelease(call, release)),
  ),

  route('GET /projects/:id/releases/:tag', '', (call) => ok(showRelease(call, releaseOf(call)))),

  route('GET /projects/:id/releases/permalink/latest', '', (call) =>
    ok(showRelease(call, found(projectOf(call).releases.at(-1)))),
  ),

  route('GET /groups/:id/releases', 'simple sort page per_page', (call) => {
    const rows = projectsIn(call.state, groupOf(call)).flatMap(({ id, releases }) =>
      releases.map((release) => showRelease(within(call, id), release)),
    );
    return page(call, text(call, 'sort') === 'asc' ? rows : rows.reverse());
  }),

  route('PUT /projects/:id/releases/:tag', 'name description milestones released_at', (call) => {
    setDates(call, releaseOf(call));
    return ok(showRelease(call, Object.assign(releaseOf(call), given(call, 'name description'))));
  }),

  route('DELETE /projects/:id/releases/:tag', '', (call) => {
    const release = releaseOf(call);
    discard(projectOf(call).releases, release);
    return ok(showRelease(call, release));
  }),

  route(`GET ${LINK}`, '', (call) => ok(showLink(call, releaseOf(call), linkOf(call)))),

  route(`PUT ${LINK}`, 'name url link_type direct_asset_path', (call) =>
    ok(showLink(call, releaseOf(call), Object.assign(linkOf(call), call.params))),
  ),

  route(`DELETE ${LINK}`, '', (call) => {
    const link = linkOf(call);
    discard(releaseOf(call).links, link);
    return ok(showLink(call, releaseOf(call), link));
  }),

  route('POST /projects/:id/releases', CREATE, (call) => {
    const project = projectOf(call);
    const tag_name = text(call, 'tag_name') ?? '';
    if (project.releases.some((each) => each.tag_name === tag_name)) refuse(409, 'Release already exists');
    const name = text(call, 'name') || tag_name;
    const release = { tag_name, name, description: text(call, 'description') ?? null, created_at: now(), links: [] };
    for (const params of (call.params.assets as { links?: Json[] } | undefined)?.links ?? []) {
      addLink({ ...call, params }, release);
    }
    if (!project.tags.some((tag) => tag.name === tag_name)) {
      const ref = text(call, 'ref') ?? refuse(422, 'Ref is not specified');
      addTag(project, { name: tag_name, message: text(call, 'tag_message') ?? '' }, ref);
    }
    setDates(call, release);
    project.releases.push(release);
    return created(showRelease(call, release));
  }),

  route('GET /projects/:id/releases/:tag/assets/links', 'page per_page', (call) => {
    const release = releaseOf(call);
    return page(call, release.links, (link) => showLink(call, release, link));
  }),

  route('POST /projects/:id/releases/:tag/assets/links', 'name* url* link_type direct_asset_path', (call) => {
    const release = releaseOf(call);
    return created(showLink(call, release, addLink(call, release)));
  }),
];
