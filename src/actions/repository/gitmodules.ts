// What a .gitmodules file says, and which project of this GitLab each of its URLs leads to.
import { posix } from 'node:path';
import { ActionError, type Call, foreignSshAddressIn, path, storedAt, webAddressIn } from '../../core/action/index.js';

export interface Submodule {
  readonly path: string;
  readonly url: string;
  readonly branch?: string;
}

const SECTION = /^\s*\[\s*([\w.-]+)(?:\s+"(.*)")?\s*\]/;
const SETTING = /^\s*([a-z][\w-]*)\s*=(.*)/i;

/** In Git's configuration format. A section without a path or a URL is no submodule. */
export function parseGitmodules(text: string): Submodule[] {
  const sections = new Map<string, Map<string, string>>();
  let current: Map<string, string> | undefined;
  for (const line of text.split(/\r?\n/)) {
    const [, kind, name = ''] = SECTION.exec(line) ?? [];
    const [, key, value = ''] = SETTING.exec(line) ?? [];
    if (kind) {
      current = kind.toLowerCase() === 'submodule' ? (sections.get(name) ?? new Map<string, string>()) : undefined;
      if (current) sections.set(name, current);
    } else if (key) current?.set(key.toLowerCase(), valueOf(value));
  }
  return [...sections.values()].flatMap((settings) => {
    const [path, url, branch] = ['path', 'url', 'branch'].map((key) => settings.get(key));
    return path && url ? { path: path.replace(/\/$/, ''), url, branch } : [];
  });
}

/** Without its comment, quotes and escapes. */
function valueOf(written: string): string {
  const [value = ''] = /^(?:[^"\\#;]|\\.|"(?:[^"\\]|\\.)*")*/.exec(written) ?? [];
  return value.trim().replace(/\\(.)|"/g, '$1');
}

/** The full path of the project that a submodule's URL names. Undefined for one on another host. */
export async function projectAt(call: Call, project_id: string, url: string): Promise<string | undefined> {
  const { gitlabUrl } = call.settings;
  const parent = (): Promise<{ path_with_namespace?: string; ssh_url_to_repo?: string } | undefined> =>
    storedAt(call, path`/projects/${project_id}`);
  if (/^\.\.?\//.test(url)) {
    const target = posix.join((await parent())?.path_with_namespace ?? project_id, url);
    return target.startsWith('..') ? undefined : target.replace(/(\.git)?\/?$/, '');
  }
  const address = unlessForeign(() => webAddressIn(url, gitlabUrl));
  if (address) return address.path;
  // GitLab may serve SSH under another name than the web.
  const ssh = unlessForeign(() => foreignSshAddressIn(url, gitlabUrl));
  const own = ssh && foreignSshAddressIn((await parent())?.ssh_url_to_repo ?? '', gitlabUrl);
  return own && own.host === ssh.host ? ssh.path : undefined;
}

function unlessForeign<Address>(read: () => Address): Address | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ActionError) return undefined;
    throw error;
  }
}
