// Many files into one package version: several at a time, in one byte series.
import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import {
  ActionError,
  type ByteSeries,
  type Call,
  hasStatus,
  listed,
  quote,
  type Source,
} from '../../core/action/index.js';
import {
  FILE_NAME_RULE,
  isPackageFileName,
  type PackageVersion,
  type PublishedFile,
  publishFile,
} from '../../actions/transfer/generic-package.js';
import { counted, uploadSeries } from '../../actions/transfer/upload.js';

const FILES_AT_ONCE = 12;

/** So many failures are not the fault of single files. */
const MAX_FAILURES = 20;
const MAX_NAMES_SHOWN = 40;

/** `sendFiles` in a series of its own, which closes with `Published <n> of <n> files`. */
export async function publishFiles(
  call: Call,
  version: PackageVersion,
  sources: readonly Source[],
): Promise<PublishedFile[]> {
  expectPackageFileNames(sources);
  const series = uploadSeries(call, totalSize(sources));
  const advice = 'Those stay in the package: publish only the missing files, or they will be there twice.';
  const published = await sendFiles(call, version, sources, series, advice);
  series.close(`Published ${sources.length} of ${sources.length} files`);
  return published;
}

/**
 * Resolves, in the order given, only if every file is in. Otherwise the error lists what failed, what was not tried
 * and what was published, and then gives `aboutPublished`.
 */
export async function sendFiles(
  call: Call,
  version: PackageVersion,
  sources: readonly Source[],
  series: ByteSeries,
  aboutPublished?: string,
): Promise<PublishedFile[]> {
  const outcomes = new Map<Source, PublishedFile | ActionError>();
  let failures = 0;
  let hopeless = false;

  const publish = async (source: Source): Promise<void> => {
    if (hopeless) return;
    try {
      outcomes.set(source, await publishFile(call, version, counted(source, series)));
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
  return new ActionError('failed', lines.filter(Boolean).join('\n'));
}
