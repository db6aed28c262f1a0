import type { Stats } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import path, { type PlatformPath } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ActionError } from '../../core/common/errors.js';
import type { LocalPath } from '../../core/ports/files.js';
import { quotePath } from './disk-error.js';
import { homeFolder, resolveLinks } from './real-path.js';

const MAX_PATH_LENGTH = 4096;

/** The folders that one kind of transfer may touch. */
export class AllowedFolders {
  constructor(
    private readonly transport: 'stdio' | 'http',
    private readonly listed: readonly string[],
    /** The variable that lists them. */
    private readonly variable: string,
    private readonly settingsFiles: readonly string[],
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
    const resolved = absolute.startsWith('\\\\') && !isAllowed(absolute) ? undefined : await resolveLinks(absolute);
    const refusal = (problem: string): ActionError =>
      new ActionError('refused', `${given.param} ${quotePath(given.path)} ${problem} ${this.variable}.`);
    if (!resolved || !isAllowed(resolved)) {
      const allowed = roots.join(' or ') || 'an allowed folder';
      throw refusal(
        `is outside the allowed folders, or is a link that does not lead into them. Use a path in ${allowed}, or add its folder to`,
      );
    }
    if (await isHidden(absolute, resolved, roots))
      throw refusal('is hidden, or leads through a hidden folder. Use another path, or ask the operator to list it in');
    if ((await this.settingsFileMatcher())(resolved, await stat(resolved).catch(() => undefined)))
      throw refusal("holds this server's own settings. Use another path, or ask the operator to list the file in");
    return resolved;
  }

  /** Tells the server's settings files under any name, hard links too, unless the operator has listed them one by one. */
  async settingsFileMatcher(): Promise<(resolved: string, stats?: Stats) => boolean> {
    const roots = await this.roots();
    const files: { path?: string; stats?: Stats }[] = [];
    for (const file of this.settingsFiles) {
      const resolved = await resolveLinks(path.resolve(file));
      if (!resolved || !roots.includes(resolved))
        files.push({ path: resolved, stats: await stat(file).catch(() => undefined) });
    }
    return (resolved, stats) =>
      files.some(
        (file) =>
          file.path === resolved || (stats?.ino && file.stats?.ino === stats.ino && file.stats.dev === stats.dev),
      );
  }

  private async roots(): Promise<string[]> {
    const folders = this.transport === 'stdio' ? [...(await workingFolder()), tmpdir(), ...this.listed] : this.listed;
    const roots = await Promise.all(folders.map((folder) => resolveLinks(path.resolve(withHome(folder)))));
    return [...new Set(roots.filter((root) => root !== undefined))];
  }
}

/** By the platform's own rules, so that on Windows `c:\work\a` is inside `C:\work`. */
export function isInside(root: string, candidate: string, platform: PlatformPath = path): boolean {
  const way = platform.relative(root, candidate);
  return way.split(platform.sep)[0] !== '..' && !platform.isAbsolute(way);
}

/** Whether the path as it was typed, or as it resolves, has a hidden name below every allowed folder. */
async function isHidden(absolute: string, resolved: string, roots: readonly string[]): Promise<boolean> {
  for (const spelling of new Set([absolute, resolved])) {
    let hidden = spelling;
    while (hidden !== path.dirname(hidden) && !path.basename(hidden).startsWith('.')) hidden = path.dirname(hidden);
    if (hidden === path.dirname(hidden)) continue;
    // A hidden link may lead to a visible name, as in a repository of dot-files.
    const place = await resolveLinks(hidden);
    if (!place || !roots.some((root) => isInside(place, root) && isInside(root, resolved))) return true;
  }
  return false;
}

export function absolutePath({ path: typed, param }: LocalPath): string {
  const local = typed.startsWith('file://') ? fromFileUrl(typed) : withHome(typed);
  if (local.length > MAX_PATH_LENGTH)
    throw new ActionError('input', `${param} is longer than ${MAX_PATH_LENGTH} characters.`);
  if (path.isAbsolute(local) && !local.includes('\0')) return path.resolve(local);
  throw new ActionError('input', `${param} must be an absolute path on the server's machine, not ${quotePath(typed)}.`);
}

/** Clients often start a server in the root or the home folder, which would open every secret of the user. */
async function workingFolder(): Promise<string[]> {
  const folder = await realpath('.').catch(() => undefined);
  const home = await homeFolder();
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
