import {
  choice,
  confirmAny,
  fields,
  fillPath,
  inProject,
  list,
  object,
  rest,
  storedAt,
} from '../../core/action/index.js';
import { lossOf } from '../overwrite/loss.js';
import { direction } from '../params/sorting.js';
import { type Release, releaseView } from '../entities/release.js';
import { inRelease, newLink, newTagParams, releaseParams } from './params.js';

const RELEASES = '/projects/:project_id/releases';

const releaseDetail = [...releaseView, 'milestones.title'];

export const createRelease = rest({
  id: 'release.create',
  everyday: true,
  kind: 'write',
  description: 'Create a release for a tag, without files.',
  keywords: 'new cut version publish draft',
  usesWith: { ref: 'tag.create', links: 'release.link_create' },
  route: `POST ${RELEASES}`,
  params: {
    ...inRelease,
    ...releaseParams,
    ...newTagParams,
    links: list(object(newLink))
      .sentAs('assets')
      .encoded((links) => ({ links })),
  },
  show: releaseView,
});

export const releases = [
  rest({
    id: 'release.list',
    everyday: true,
    kind: 'read',
    description: "List a project's releases, the newest first.",
    keywords: 'versions',
    route: `GET ${RELEASES}`,
    params: { ...inProject, order_by: choice(['released_at', 'created_at']), sort: direction },
    list: 'releases',
    show: fields('tag_name name released_at author.username'),
  }),
  rest({
    id: 'release.get',
    kind: 'read',
    description: 'Get the release of a tag, with its notes and asset links.',
    keywords: 'notes description details',
    route: `GET ${RELEASES}/:tag_name`,
    params: inRelease,
    show: releaseDetail,
  }),
  rest({
    id: 'release.get_latest',
    tool: 'gitlab_release_latest',
    kind: 'read',
    description: "Get a project's latest release, with its notes and asset links.",
    keywords: 'newest current last version',
    route: `GET ${RELEASES}/permalink/latest`,
    params: inProject,
    show: releaseDetail,
  }),
  createRelease,
  rest({
    id: 'release.update',
    kind: 'write',
    description: "Change a release's name, notes, date or milestones.",
    keywords: 'edit rename',
    route: `PUT ${RELEASES}/:tag_name`,
    params: { ...inRelease, ...releaseParams, description: releaseParams.description.keepingEmpty() },
    atLeastOne: [Object.keys(releaseParams)],
    confirms: true,
    async prepare({ description, ...input }, call) {
      if (description === undefined) return {};
      const stored = await storedAt<Release>(call, fillPath(`${RELEASES}/:tag_name`, input));
      await confirmAny(call, [await lossOf('the release notes', stored?.description ?? '', description)]);
      return {};
    },
    show: fields('tag_name name released_at milestones.title _links.self'),
  }),
  rest({
    id: 'release.delete',
    kind: 'destructive',
    description: 'Delete a release. Its tag stays.',
    keywords: 'pull unpublish',
    route: `DELETE ${RELEASES}/:tag_name`,
    params: inRelease,
    show: fields('tag_name name'),
  }),
];
