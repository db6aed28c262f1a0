// Links to attachments, as they stand in Markdown or HTML, or as a browser gives them.
import { unescape } from 'node:querystring';
import { ActionError, webAddressIn } from '../../core/action/index.js';

export interface UploadLink {
  /** Absent in a link that is relative to its project. */
  readonly project?: string;
  readonly secret: string;
  readonly filename: string;
}

const AROUND_A_LINK = /[\s()<>[\]{}"'`]+/;
const UPLOAD = /(?:^|\/)uploads\/([\da-f]{10,32})\/([^/?#]+)(?=$|[?#])/;

/** GitLab keeps only letters, digits and `._+-` of a file's name, so other punctuation belongs to the sentence. */
export function uploadLinksIn(text: string): string[] {
  const words = text.split(AROUND_A_LINK).filter((word) => UPLOAD.test(word));
  return [...new Set(words.map((word) => word.replace(/[.,;:!*]{1,3}$/, '')))];
}

/** Only the secret and the name are used, so nothing is ever asked of the link's own host. */
export function readUploadLink(pasted: string, gitlabUrl: string): UploadLink {
  const [link, ...others] = uploadLinksIn(pasted).map((each) => partsOf(each, gitlabUrl));
  if (!link) throw new ActionError('input', "url must be an attachment's link, as in /uploads/<secret>/<file name>.");
  if (others.some(({ secret }) => secret !== link.secret))
    throw new ActionError('input', 'url holds several attachments. Give one in each call.');
  return link;
}

function partsOf(link: string, gitlabUrl: string): UploadLink {
  const { 1: secret = '', 2: name = '', index } = UPLOAD.exec(link)!;
  return { project: projectIn(link.slice(0, index), gitlabUrl), secret, filename: unescape(name) };
}

function projectIn(before: string, gitlabUrl: string): string | undefined {
  const isUnderGroupPath = before.endsWith('/-') && /(^|\/)groups\/./.test(before.slice(0, -2));
  if (isUnderGroupPath || /\/-\/group\/\d+$/.test(before))
    throw new ActionError('input', "That is a group's attachment, and this action reads only a project's.");
  const { protocol, origin, pathname } = new URL(gitlabUrl);
  if (['', '.', gitlabUrl].includes(before)) return undefined;
  const root = before.startsWith(`${pathname}/`) ? origin : gitlabUrl;
  const absolute = before.startsWith('//') ? protocol + before : before.startsWith('/') ? root + before : before;
  // `/-/project/7` stands where a path would. This throws for another host.
  const address = webAddressIn(absolute.replace(/\/-\/project\/(\d+)$/, '/$1'), gitlabUrl);
  if (address) return address.path;
  throw new ActionError('input', `url must start with /uploads/, or be a link on ${gitlabUrl}.`);
}
