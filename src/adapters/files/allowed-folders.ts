import { lstat, realpath } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import path, { type PlatformPath } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ActionError } from '../../core/common/errors.js';
import type { LocalPath } from '../../core/ports/files.js';
import { shown } from './disk-error.js';

const MAX_PATH_LENGTH = 4096;

/** The folders that one kind of transfer may touch. */
export class AllowedFolders {
  constructor(
    private readonly transport: 'stdio' | 'http',
    private readonly listed: readonly string[],
    /** The variable that lists them. */
    private readonly variable: string,
  ) {}

  /** The path with its links resolved. It need not exist, and a refusal does not tell whether it does. */
  async admit(given: LocalPath): Promise<string> {
    if (this.transport === 'http' && this.listed.length === 0) {
      throw new ActionError(
        'refused',
        `${given.param} is disabled when the server is reached over HTTP: its disk is not yours. Send a file as content_base64, or ask the operator to list folders in ${this.variable}.`,
      );
    }
    const absolute = absolutePath(given);
    const roots = await this.roots();
    const isAllowed = (candidate: string): boolean => roots.some((root) => isInside(root, candidate));
    // On Windows, even resolving \\host\share connects to that host.
    const resolved = absolute.startsWith('\\\\') && !isAllowed(absolute) ? undefined : await withoutLinks(absolute);
    if (resolved && isAllowed(resolved)) return resolved;
    throw new ActionError(
      'refused',
      `${given.param} ${shown(given.path)} is outside the allowed folders, or is a link that does not lead into them. Use a path in ${roots.join(' or ') || 'an allowed folder'}, or add its folder to ${this.variable}.`,
    );
  }

  private async roots(): Promise<string[]> {
    const folders = this.transport === 'stdio' ? [...(await workingFolder()), tmpdir(), ...this.listed] : this.listed;
    const roots = await Promise.all(folders.map((folder) => withoutLinks(path.resolve(withHome(folder)))));
    return [...new Set(roots.filter((root) => root !== undefined))];
  }
}

/** By the platform's own rules, so that on Windows `c:\work\a` is inside `C:\work`. */
export function isInside(root: string, candidate: string, platform: PlatformPath = path): boolean {
  const way = platform.relative(root, candidate);
  return way.split(platform.sep)[0] !== '..' && !platform.isAbsolute(way);
}

export function absolutePath({ path: typed, param }: LocalPath): string {
  const local = typed.startsWith('file://') ? fromFileUrl(typed) : withHome(typed);
  if (local.length > MAX_PATH_LENGTH)
    throw new ActionError('input', `${param} is longer than ${MAX_PATH_LENGTH} characters.`);
  if (path.isAbsolute(local) && !local.includes('\0')) return path.resolve(local);
  throw new ActionError('input', `${param} must be an absolute path on the server's machine, not ${shown(typed)}.`);
}

/** Clients often start a server in the root or the home folder, which would open every secret of the user. */
async function workingFolder(): Promise<string[]> {
  const folder = await realpath('.').catch(() => undefined);
  const home = (await withoutLinks(homedir())) ?? homedir();
  return folder && folder !== path.dirname(folder) && !isInside(folder, home) ? [folder] : [];
}

function withHome(typed: string): string {
  return typed.replace(/^~(?=$|[\\/])/, () => homedir());
}

function fromFileUrl(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    return url;
  }
}

/** Resolves the part that exists and keeps the rest. A link that leads nowhere gives `undefined`. */
async function withoutLinks(absolute: string): Promise<string | undefined> {
  const missing: string[] = [];
  for (let known = absolute; ; known = path.dirname(known)) {
    try {
      return path.join(await realpath(known), ...missing);
    } catch {
      const entry = await lstat(known).catch(() => undefined);
      if (entry || known === path.dirname(known)) return undefined;
      missing.unshift(path.basename(known));
    }
  }
}
