import type { Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ActionError } from '../../core/common/errors.js';
import type { Folder, FolderRules, Skipped } from '../../core/ports/files.js';
import type { AllowedFolders } from './allowed-folders.js';
import { orReadError } from './disk-error.js';
import { DiskSource } from './disk-source.js';
import { homeFolder, resolveLinks } from './real-path.js';

const MAX_ENTRIES = 20_000;

/** Lists a folder that `allowed` has admitted. */
export async function walkFolder(root: string, rules: FolderRules, allowed: AllowedFolders): Promise<Folder> {
  const found: Folder = { files: [], skipped: [] };
  const skip = (name: string, reason: Skipped['reason']): void => void found.skipped.push({ name, reason });
  const [home, isSettings] = await Promise.all([homeFolder(), allowed.settingsFileMatcher()]);
  let seen = 0;

  async function enter(folder: string, prefix: string, above: readonly string[]): Promise<void> {
    const entries = await orReadError(folder, readdir(folder, { withFileTypes: true }));
    if ((seen += entries.length) > MAX_ENTRIES) {
      throw new ActionError(
        'refused',
        `That folder has more than ${MAX_ENTRIES} entries. Choose a smaller one, or publish an archive.`,
      );
    }
    await Promise.all(entries.map((entry) => visit(entry, folder, prefix + entry.name, [...above, folder])));
  }

  async function visit(entry: Dirent, folder: string, name: string, above: readonly string[]): Promise<void> {
    const isHidden = entry.name.startsWith('.');
    if (isHidden && !rules.includeHidden) return skip(name, 'hidden');
    // The user's keys and tokens are never part of what is published.
    if (isHidden && folder === home) return skip(name, 'settings');
    let path = join(folder, entry.name);
    if (entry.isSymbolicLink()) {
      if (!rules.followLinks) return skip(name, 'link');
      // With hidden entries included, the link's own name may be hidden. What it leads to may not.
      const target = rules.includeHidden ? await resolveLinks(path) : undefined;
      path = await allowed.admit({ path: target ?? path, param: 'The link' });
    }
    const stats = await orReadError(path, stat(path));
    if (isSettings(path, stats)) skip(name, 'settings');
    else if (stats.isFile()) found.files.push(new DiskSource(name, path, stats));
    else if (!stats.isDirectory()) skip(name, 'not a regular file');
    else if (!rules.recursive) skip(name, 'folder');
    else if (above.includes(path)) skip(name, 'link');
    else await enter(path, `${name}/`, above);
  }

  await enter(root, '', []);
  for (const list of [found.files, found.skipped]) list.sort((a, b) => (a.name < b.name ? -1 : 1));
  return found;
}
