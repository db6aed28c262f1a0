// Inputs that the benchmark and the stand-in's process agree on.
import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const MIB = 2 ** 20;

/** A pipeline and a merge request exist at each scale, with the scale as their id. */
export const SCALES = [1, 10] as const;
export const PER_SCALE = { failedJobs: 3, logLines: 10_000, changedFiles: 30, comments: 10, releaseFiles: 20 };

/** The stand-in answers each upload to this package late. */
export const DISTANT = { package: 'distant', latencyMs: 50 };

/** Returns the file's SHA-256. */
export function writeRandomFile(path: string, mib: number): string {
  const [block, hash] = [randomBytes(MIB), createHash('sha256')];
  for (let written = 0; written < mib; written++) {
    block.writeUInt32BE(written);
    appendFileSync(path, block);
    hash.update(block);
  }
  return hash.digest('hex');
}

/** Returns the files' paths. */
export function writeSmallFiles(folder: string, count: number): string[] {
  mkdirSync(folder);
  const paths = Array.from({ length: count }, (_, index) => join(folder, `file-${index}.bin`));
  for (const path of paths) writeFileSync(path, randomBytes(4096));
  return paths;
}
