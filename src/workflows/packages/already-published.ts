import { type Call, GitLabError, type Source } from '../../core/action/index.js';
import type { PublishedFile } from '../../actions/package/store-file.js';
import { storedFiles } from '../../actions/package/stored-files.js';
import { packageFileUrl, type PackageVersion } from '../../actions/transfer/generic-package.js';
import { sha256Of } from '../../actions/transfer/source.js';

/** By name, those of the files that the version already serves with this content. GitLab would keep a second copy. */
export async function alreadyPublished(
  call: Call,
  version: PackageVersion,
  sources: readonly Source[],
): Promise<Map<string, PublishedFile>> {
  // An upload also sets the package's status, so one with another status does not count.
  const stored = await storedFiles(call, version, version.status && [version.status]).catch((error: unknown) => {
    if (!(error instanceof GitLabError)) throw error;
    call.note('The files of the package could not be listed, so one that was there already is now there twice.');
    return [];
  });
  const newest = new Map(stored.map((file) => [file.name, file]));
  const published = new Map<string, PublishedFile>();
  for (const source of sources) {
    const file_name = source.name;
    const { id: package_file_id, package_id, sha256 } = newest.get(file_name) ?? {};
    if (!sha256 || sha256 !== (await sha256Of(call, source))) continue;
    const url = packageFileUrl(call, version, file_name);
    published.set(file_name, { package_id, package_file_id, file_name, size: source.size, sha256, url });
  }
  if (published.size > 0)
    call.note(`Already in the package, and not sent again: ${published.size} of ${sources.length}.`);
  return published;
}
