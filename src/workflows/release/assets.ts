import { ActionError, type Call, type Source } from '../../core/action/index.js';
import { type OpenFile, totalSize } from '../packages/publish-files.js';
import { memorySource, sha256Of } from '../../actions/transfer/source.js';

export const CHECKSUMS_FILE = 'SHA256SUMS';

export interface Asset {
  readonly source: OpenFile;
  readonly sha256: string;
}

const HASHED_PER_FRAME = 32 * 2 ** 20;

/** Whether hashing these files sends frames. */
export function takesLongToHash(files: readonly Source[]): boolean {
  return totalSize(files) > HASHED_PER_FRAME;
}

/** Progress must rise, and the upload's series starts at its first byte. So these frames are fractions below 1. */
function hashCounter(call: Call, size: number): (bytes: number) => void {
  let [hashed, mark] = [0, HASHED_PER_FRAME];
  return (bytes) => {
    for (hashed += bytes; mark < hashed; mark += HASHED_PER_FRAME)
      call.progress.report({ progress: mark / size, message: `Hashed ${mark} / ${size} bytes` });
  };
}

/** Each file with its checksum, followed by a SHA256SUMS file that `sha256sum -c` can read. */
export async function assetsOf(call: Call, files: readonly OpenFile[]): Promise<Asset[]> {
  const count = hashCounter(call, totalSize(files));
  const assets: Asset[] = [];
  for (const source of files)
    if (source.name !== CHECKSUMS_FILE) assets.push({ source, sha256: await sha256Of(call, source, count) });

  const lines = assets.map(({ source, sha256 }) => `${sha256}  ${source.name}\n`);
  const content = Buffer.from(lines.join(''));
  const source = { ...memorySource(CHECKSUMS_FILE, content), origin: { content_base64: content.toString('base64') } };
  const checksums = { source, sha256: await sha256Of(call, source) };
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
