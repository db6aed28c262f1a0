// Issue 7, merge request 7 and the wiki of project 42, as GitLab's handlers treat them.
import type { StandIn } from '../../../src/stand-in/index.js';
import { HEAD } from './repository.js';

export function fakeIssue(gitlab: StandIn, stored: object) {
  const issue: any = { id: 70, iid: 7, ...stored };
  gitlab.on('GET', '/projects/42/issues/7', () => ({ json: issue }));
  gitlab.on('PUT', '/projects/42/issues/7', ({ body }) => ({ json: Object.assign(issue, body) }));
  return issue;
}

/** `rule` is the squash option that holds for the target branch. `statuses` are those of successive reads. */
export function fakeMergeRequest(
  gitlab: StandIn,
  { squash_option = 'default_off', rule = squash_option, statuses = [], ...stored }: any = {},
) {
  const PATH = '/projects/42/merge_requests/7';
  const mr: any = { id: 70, iid: 7, state: 'opened', sha: HEAD, squash: false, ...stored };
  const squashes = () => rule === 'always' || (rule !== 'never' && mr.squash);
  const shown = () => ({ json: { ...mr, squash_on_merge: squashes() } });
  const moved = ({ sha }: any) =>
    sha && sha !== mr.sha && { status: 409, json: { message: `SHA does not match HEAD of source branch: ${mr.sha}` } };

  gitlab.on('GET', '/projects/42', { json: { id: 42, squash_option } });
  gitlab.on('GET', PATH, () => {
    mr.detailed_merge_status = statuses.shift() ?? 'mergeable';
    return shown();
  });
  gitlab.on('PUT', PATH, ({ body }) => Object.assign(mr, body) && shown());
  gitlab.on('PUT', `${PATH}/merge`, ({ body }: any) => {
    if (moved(body)) return moved(body);
    if (body.squash) mr.squash = true;
    Object.assign(mr, { state: 'merged', squash_commit_sha: squashes() ? 'c'.repeat(40) : null });
    return shown();
  });
  gitlab.on('POST', `${PATH}/approve`, ({ body }) => {
    if (moved(body)) return moved(body);
    // An approval that comes too early is taken, and then reset.
    mr.approved = statuses.length === 0 && (mr.detailed_merge_status ?? 'mergeable') === 'mergeable';
    return { status: 201, json: { approved: true } };
  });
  return mr;
}

/** With `keepsFolder`, a title without a slash is taken to be in the page's folder, as in 19.3. */
export function fakeWikiPage(gitlab: StandIn, slug: string, content: string, keepsFolder = false) {
  const page = { slug, content, format: 'markdown' };
  const shown = () => ({ json: { ...page, title: page.slug.split('/').at(-1)!.replaceAll('-', ' ') } });
  gitlab.on('GET', '/projects/42/wikis/*', shown);
  gitlab.on('PUT', '/projects/42/wikis/*', ({ body }: any) => {
    const folder = keepsFolder && body.title && !body.title.includes('/') ? page.slug.replace(/[^/]*$/, '') : '';
    page.slug = (folder + (body.title ?? shown().json.title)).replace(/^\//, '').replaceAll(' ', '-');
    page.content = body.content ?? page.content;
    return shown();
  });
  return page;
}
