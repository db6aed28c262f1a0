import type { Call } from '../../../core/call.js';
import { ActionError } from '../../../core/errors.js';
import type { Source } from '../../../core/ports/files.js';
import { memorySource, sha256Of } from '../../../core/transfer/source.js';

export const CHECKSUMS_FILE = 'SHA256SUMS';

export interface Asset {
  readonly source: Source;
  readonly sha256: string;
}

/** The files with their checksums, and last the list of those that `sha256sum -c` reads. */
export async function assetsOf(call: Call, files: readonly Source[]): Promise<Asset[]> {
  const assetOf = async (source: Source): Promise<Asset> => ({ source, sha256: await sha256Of(call, source) });
  const assets: Asset[] = [];
  for (const file of files) if (file.name !== CHECKSUMS_FILE) assets.push(await assetOf(file));

  const lines = assets.map(({ source, sha256 }) => `${sha256}  ${source.name}\n`);
  const checksums = await assetOf(memorySource(CHECKSUMS_FILE, Buffer.from(lines.join(''))));
  // Replacing the folder's own list would break a signature that was made of it.
  const own = files.find(({ name }) => name === CHECKSUMS_FILE);
  if (own && (await sha256Of(call, own)) !== checksums.sha256) {
    throw new ActionError(
      'input',
      `Nothing was changed: the folder has a ${CHECKSUMS_FILE} that differs from the one made for its files. Remove or rename it, or leave it out with include_pattern.`,
    );
  }
  return [...assets, checksums];
}
