import {
  ActionError,
  type Call,
  choice,
  defineAction,
  type InputOf,
  integer,
  type JsonObject,
  list,
  listed,
  object,
  objectIn,
  pickFields,
  requestFor,
  rest,
  text,
} from '../../core/action/index.js';
import { fields } from '../entities/views.js';
import { inRelease } from './params.js';

const LINKS = '/projects/:project_id/releases/:tag_name/assets/links';

const inLink = { ...inRelease, link_id: integer(undefined, { minimum: 1 }).required() };
const linkFields = {
  name: text(),
  url: text(),
  link_type: choice(['other', 'runbook', 'image', 'package']),
  direct_asset_path: text('Such as /bin/app; gives it a permanent URL under the release'),
};
const newLink = { ...linkFields, name: linkFields.name.required(), url: linkFields.url.required() };

const linkRow = fields('id name url link_type');
const linkView = [...linkRow, 'direct_asset_url'];
const MAX_NAMES_SHOWN = 40;

export type NewLink = InputOf<typeof newLink>;

/** In order, and no further than the first failure. */
export async function addLinks(
  call: Call,
  { project_id, tag_name }: InputOf<typeof inRelease>,
  wanted: readonly NewLink[],
): Promise<JsonObject[]> {
  const added: JsonObject[] = [];
  for (const link of wanted) {
    try {
      const request = requestFor(`POST ${LINKS}`, newLink, { project_id, tag_name, ...link });
      added.push(objectIn(await call.gitlab.request(request)));
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      const untried = wanted.slice(added.length + 1).map(({ name }) => name);
      const others = untried.length > 0 ? `\nNot tried: ${listed(untried, MAX_NAMES_SHOWN)}.` : '';
      const message = `Added ${added.length} of ${wanted.length} links.\nFailed: ${link.name}: ${error.message}${others}`;
      throw new ActionError(error.kind, message);
    }
  }
  return added;
}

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
    show: linkView,
  }),
  rest({
    id: 'release.link_create',
    kind: 'write',
    description: 'Add one URL to a release as an asset link.',
    keywords: 'attach download',
    route: `POST ${LINKS}`,
    params: { ...inRelease, ...newLink },
    show: linkView,
  }),
  defineAction({
    id: 'release.link_create_batch',
    kind: 'write',
    description: 'Add several URLs to a release as asset links.',
    keywords: 'attach many multiple bulk',
    uses: ['release.link_create'],
    params: { ...inRelease, links: list(object(newLink)).required() },
    async run(input, call) {
      if (input.links.length === 0) throw new ActionError('input', 'links is empty. Give at least one.');
      return { links: pickFields(await addLinks(call, input, input.links), linkRow) };
    },
  }),
  rest({
    id: 'release.link_update',
    kind: 'write',
    description: "Change the name, URL or type of a release's asset link.",
    keywords: 'edit rename',
    route: `PUT ${LINKS}/:link_id`,
    params: { ...inLink, ...linkFields, filepath: text('Old name of direct_asset_path') },
    atLeastOne: [[...Object.keys(linkFields), 'filepath']],
    atMostOne: [['direct_asset_path', 'filepath']],
    show: linkView,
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
