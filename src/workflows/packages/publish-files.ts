// Many files into one package version: several at a time, in one byte series.
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import pLimit from 'p-limit';
import {
  ActionError,
  type ByteSeries,
  type Call,
  type Folder,
  hasStatus,
  type InputOf,
  listed,
  quote,
  type Source,
  type StepFunction,
} from '../../core/action/index.js';
import { FILE_NAME_RULE, isPackageFileName, type PackageVersion } from '../../actions/transfer/generic-package.js';
import { counted, uploadSeries } from '../../actions/transfer/upload.js';
import { sourceParams } from '../../actions/transfer/source.js';
import { publishFile } from '../../actions/package/publish.js';
import type { PublishedFile } from '../../actions/package/store-file.js';
import { takePublishingTurn } from '../take-turn.js';
import { alreadyPublished } from './already-published.js';

const FILES_AT_ONCE = 12;

/** After this many failures the cause is not in single files, so the rest are not tried. */
const MAX_FAILURES = 20;
const MAX_NAMES_SHOWN = 40;

/** Content that is ready to be read, and the parameter by which a hook learns what it is. */
export interface OpenFile extends Source {
  readonly origin: InputOf<typeof sourceParams>;
}

export function filesIn({ files }: Folder, { directory_path }: { directory_path: string }): OpenFile[] {
  return files.map((file) => ({
    name: file.name,
    size: file.size,
    read: () => file.read(),
    origin: { file_path: join(directory_path, file.name) },
  }));
}

/** Sends the files that the version lacks, in a series that closes with `Published <n> of <n> files`. */
export async function publishFiles(
  call: Call,
  upload: StepFunction<typeof publishFile>,
  version: PackageVersion,
  sources: readonly OpenFile[],
): Promise<PublishedFile[]> {
  expectPackageFileNames(sources);
  const { waited } = await takePublishingTurn(call, version);
  const published = await alreadyPublished(call, version, sources);
  const missing = sources.filter(({ name }) => !published.has(name));
  const series = uploadSeries(call, totalSize(missing));
  const advice = 'Those stay in the package. The same call again sends only the missing files.';
  const sent = await sendFiles(call, upload, version, missing, series, advice);
  missing.forEach(({ name }, index) => published.set(name, sent[index]!));
  closeSeries(call, series, sources.length, waited && totalSize(missing) === 0);
  return sources.map(({ name }) => published.get(name)!);
}

/** A series of no bytes closes at 0. After a frame between 0 and 1 that would be dropped, so it closes at 1 of 1. */
export function closeSeries(call: Call, series: ByteSeries, files: number, isBehind: boolean): void {
  const message = `Published ${files} of ${files} files`;
  if (isBehind) call.progress.report({ progress: 1, total: 1, message });
  else series.close(message);
}

/**
 * Resolves, in the order given, only if every file is in. Otherwise the error lists what failed, what was not tried
 * and what was published, and then gives `aboutPublished`.
 */
export async function sendFiles(
  call: Call,
  upload: StepFunction<typeof publishFile>,
  version: PackageVersion,
  sources: readonly OpenFile[],
  series: ByteSeries,
  aboutPublished?: string,
): Promise<PublishedFile[]> {
  const outcomes = new Map<Source, PublishedFile | ActionError>();
  let failures = 0;
  let hopeless = false;

  const { project_id, package_name, package_version, status } = version;
  const publish = async (source: OpenFile): Promise<void> => {
    if (hopeless) return;
    try {
      const params = { project_id, package_name, package_version, status, file_name: source.name, ...source.origin };
      outcomes.set(source, await upload(params, { source: counted(source, series) }));
    } catch (error) {
      call.signal.throwIfAborted();
      if (!(error instanceof ActionError)) throw error;
      outcomes.set(source, error);
      hopeless ||= ++failures >= MAX_FAILURES || error.kind === 'unreachable' || hasStatus(error, 401, 403, 404, 429);
    }
  };

  // The first file to arrive creates the package. Requests that race to do so can fail or leave two packages.
  const waiting = [...sources];
  const noneHasArrived = (): boolean => outcomes.size === failures;
  while (waiting.length > 0 && noneHasArrived()) await publish(waiting.shift()!);
  setMaxListeners(2 * FILES_AT_ONCE, call.signal);
  const limit = pLimit(FILES_AT_ONCE);
  await Promise.all(waiting.map((source) => limit(publish, source)));

  if (failures > 0) throw partialFailure(sources, outcomes, aboutPublished);
  return sources.map((source) => outcomes.get(source) as PublishedFile);
}

export function totalSize(files: readonly { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

export function expectPackageFileNames(sources: readonly Source[]): void {
  const unusable = sources.filter(({ name }) => !isPackageFileName(name)).map(({ name }) => quote(name));
  if (unusable.length === 0) return;
  throw new ActionError(
    'input',
    `Nothing was published: ${FILE_NAME_RULE}. Rename ${listed(unusable, 10)}, or leave them out with include_pattern.`,
  );
}

function partialFailure(
  sources: readonly Source[],
  outcomes: Map<Source, PublishedFile | ActionError>,
  aboutPublished?: string,
): ActionError {
  const published: string[] = [];
  const untried: string[] = [];
  const failedBy = new Map<string, string[]>();
  for (const source of sources) {
    const outcome = outcomes.get(source);
    if (outcome instanceof ActionError)
      failedBy.set(outcome.message, [...(failedBy.get(outcome.message) ?? []), source.name]);
    else (outcome ? published : untried).push(source.name);
  }
  const lines = [
    `Published ${published.length} of ${sources.length} files.`,
    ...[...failedBy].map(([cause, names]) => `Failed: ${names.join(', ')}: ${cause}`),
    untried.length > 0 && `Not tried: ${listed(untried, MAX_NAMES_SHOWN)}.`,
    published.length > 0 && `Published: ${listed(published, MAX_NAMES_SHOWN)}.`,
    published.length > 0 && aboutPublished,
  ];
  const isVeto = [...outcomes.values()].every(
    (outcome) => !(outcome instanceof ActionError) || outcome.kind === 'refused',
  );
  return new ActionError(isVeto ? 'refused' : 'failed', lines.filter(Boolean).join('\n'));
}
