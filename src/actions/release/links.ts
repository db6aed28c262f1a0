import { rest, text } from '../../core/action/index.js';
import { linkRow, releaseLinkView } from '../entities/release.js';
import { requiredId } from '../params/id.js';
import { inRelease, linkFields, newLink } from './params.js';

const LINKS = '/projects/:project_id/releases/:tag_name/assets/links';

const inLink = { ...inRelease, link_id: requiredId };

export const createLink = rest({
  id: 'release.link_create',
  kind: 'write',
  description: 'Add one URL to a release as an asset link.',
  keywords: 'attach download',
  route: `POST ${LINKS}`,
  params: { ...inRelease, ...newLink },
  show: releaseLinkView,
});

export const links = [
  rest({
    id: 'release.link_list',
    kind: 'read',
    description: "List a release's asset links.",
    keywords: 'downloads files',
    route: `GET ${LINKS}`,
    params: inRelease,
    list: 'links',
    show: linkRow,
  }),
  rest({
    id: 'release.link_get',
    kind: 'read',
    description: 'Get one asset link of a release.',
    route: `GET ${LINKS}/:link_id`,
    params: inLink,
    show: releaseLinkView,
  }),
  createLink,

  rest({
    id: 'release.link_update',
    kind: 'write',
    description: "Change the name, URL or type of a release's asset link.",
    keywords: 'edit rename point broken url',
    route: `PUT ${LINKS}/:link_id`,
    params: { ...inLink, ...linkFields, filepath: text('Old name of direct_asset_path') },
    atLeastOne: [[...Object.keys(linkFields), 'filepath']],
    atMostOne: [['direct_asset_path', 'filepath']],
    show: releaseLinkView,
  }),
  rest({
    id: 'release.link_delete',
    kind: 'destructive',
    description: 'Remove an asset link from a release. What it points to stays.',
    route: `DELETE ${LINKS}/:link_id`,
    params: inLink,
    show: linkRow,
  }),
];
