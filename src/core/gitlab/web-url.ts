import { ActionError } from '../common/errors.js';

export interface WebAddress {
  /** The full path of the project or group. */
  readonly path: string;
  /** What follows `/-/`, such as `['merge_requests', '12', 'diffs']`. */
  readonly rest: readonly string[];
  readonly query: URLSearchParams;
  /** What follows `#`. */
  readonly fragment: string;
}

export interface SshAddress {
  readonly host: string;
  readonly path: string;
}

const SCP_STYLE = /^[\w.-]+@([\w.-]+):\/?(.+)$/;

/** `git@host:path` as `ssh://host/path`. */
const asUrlText = (value: string): string => value.trim().replace(SCP_STYLE, 'ssh://$1/$2');

/** `undefined` for a value that is no address. One on the configured host may lack its scheme or user. */
export function webAddressIn(value: string, gitlabUrl: string): WebAddress | undefined {
  const text = value.trim();
  if (/^(https?|ssh|git):\/\//i.test(text) || SCP_STYLE.test(text)) return parseWebUrl(text, gitlabUrl);
  // A host without a dot or a port may as well be a group's name.
  if (!/^[^/]*[.:]/.test(text)) return undefined;
  const { protocol, host, hostname } = new URL(gitlabUrl);
  if (text.startsWith(`${host}/`)) return parseWebUrl(`${protocol}//${text}`, gitlabUrl);
  return text.startsWith(`${hostname}:`) ? parseWebUrl(`git@${text}`, gitlabUrl) : undefined;
}

/** Reads a pasted web or clone URL of the configured instance. */
export function parseWebUrl(pasted: string, gitlabUrl: string): WebAddress {
  const instance = new URL(gitlabUrl);
  const address = asUrlText(pasted);
  if (!URL.canParse(address))
    throw new ActionError('input', 'That URL is malformed. Give the path, as in group/project.');
  const url = new URL(address);
  const onWeb = url.protocol.startsWith('http');
  // Neither message repeats the URL: a clone URL may hold a password.
  if (url.hostname.toLowerCase() !== instance.hostname || (onWeb && url.port !== instance.port)) {
    throw foreignHostError(url.host, gitlabUrl);
  }
  const prefix = instance.pathname.replace(/\/?$/, '/');
  if (onWeb && !url.pathname.startsWith(prefix)) throw new ActionError('input', `That URL is not under ${gitlabUrl}.`);

  const segments = url.pathname
    .slice(onWeb ? prefix.length : 1)
    .split('/')
    .filter(Boolean);
  if (segments[0] === 'groups') segments.shift();
  const end = endOfPath(segments);
  const path = segments
    .slice(0, end)
    .join('/')
    .replace(/\.git$/, '');
  if (!path) throw new ActionError('input', 'That URL names no project or group.');
  const rest = segments.slice(segments[end] === '-' ? end + 1 : end);
  return { path, rest, query: url.searchParams, fragment: url.hash.slice(1) };
}

/** An SSH clone URL on another host than the instance's. Only GitLab can tell whether that host is its own. */
export function foreignSshAddressIn(value: string, gitlabUrl: string): SshAddress | undefined {
  const address = asUrlText(value);
  if (!/^ssh:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const host = new URL(address).hostname.toLowerCase();
  if (host === new URL(gitlabUrl).hostname) return undefined;
  return { host, path: parseWebUrl(address, `https://${host}`).path };
}

export function foreignHostError(host: string, gitlabUrl: string): ActionError {
  return new ActionError('input', `That URL is on ${host}, but this server works with ${gitlabUrl} only.`);
}

/** Links from before GitLab 13 have no `/-/` between the project and the object. */
function endOfPath(segments: string[]): number {
  const dash = segments.indexOf('-');
  if (dash >= 0) return dash;
  const isObjectLink =
    segments.length > 3 && /^(issues|merge_requests|pipelines)\/\d+$/.test(segments.slice(-2).join('/'));
  return isObjectLink ? segments.length - 2 : segments.length;
}
