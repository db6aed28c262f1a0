// Inputs that the benchmark and the stand-in's process agree on.
import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const MIB = 2 ** 20;

export const SCALES = [1, 10] as const;

const USUAL_SIZES = {
  words: 4,
  failedJobs: 3,
  changedFiles: 30,
  comments: 10,
  releaseFiles: 20,
  batchItems: 50,
  issues: 200,
  workItems: 50,
  queriedItems: 10,
  editedFiles: 5,
  textEdits: 5,
  people: 2,
  todos: 20,
  mergeRequests: 15,
  notes: 20,
  pipelines: 30,
  jobs: 10,
  findings: 3,
  imageKib: 300,
  branches: 10,
  subscriptions: 5,
  calls: 10,
};
export type Sizes = typeof USUAL_SIZES;

/** How many of each thing a team of that scale has, or asks for. */
export const sizesAt = (scale: number): Sizes =>
  Object.fromEntries(Object.entries(USUAL_SIZES).map(([name, size]) => [name, size * scale])) as Sizes;

/** Where things are in the team's project. */
export const TEAM = {
  failedPipeline: 1,
  firstNightly: 100,
  reviewed: 1,
  conflicting: 2,
  discussedIssue: 1,
  editedIssue: 2,
  image: `/uploads/${'5f'.repeat(16)}/screen.png`,
};

/** The stand-in answers each upload to this package late. */
export const DISTANT = { package: 'distant', latencyMs: 50 };

export const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));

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
  const paths = times(count, (index) => join(folder, `file-${index}.bin`));
  for (const path of paths) writeFileSync(path, randomBytes(4096));
  return paths;
}
