// Retry or fix: the answer in words, and the call that retries.
import { shorten } from '../../core/action/index.js';
import type { Examined } from './evidence.js';
import type { Fault } from './fault.js';
import { type FailureGroup, namesOf } from './report.js';

const PASSING: readonly Fault[] = ['runner', 'timeout'];

/** Beyond this many jobs, whole pipelines are retried, which keeps the call short. */
const MAX_RETRIES = 10;

/** A failed script is the code's fault only once its log has been read. */
export function remedyOf({ fault, jobs: [first] }: FailureGroup): 'Retry' | 'Fix' | 'Unclear' {
  if (PASSING.includes(fault)) return 'Retry';
  return fault === 'unknown' || (fault === 'code' && !first.cause) ? 'Unclear' : 'Fix';
}

const jobsTo = (remedy: string, groups: FailureGroup[]): Examined[] =>
  groups.filter((group) => remedyOf(group) === remedy).flatMap(({ jobs }) => jobs);

/** As in `Fix: unit, lint. Retry: e2e.` */
export function retryOrFix(groups: FailureGroup[], hasBadCiFile: boolean): string {
  const sentences = ['Fix', 'Retry', 'Unclear'].flatMap((remedy) => {
    const names = jobsTo(remedy, groups).map(({ name }) => shorten(name, 40));
    if (remedy === 'Fix' && hasBadCiFile) names.unshift('the CI file');
    return names.length > 0 ? `${remedy}: ${namesOf(names)}.` : [];
  });
  return sentences.join(' ');
}

export function retryCall(groups: FailureGroup[]): string | undefined {
  const jobs = jobsTo('Retry', groups);
  const pipelines = [...new Set(jobs.map(({ pipeline }) => pipeline))].slice(0, MAX_RETRIES);
  const [action, each] =
    jobs.length <= MAX_RETRIES
      ? ['job.retry', jobs.map(({ pipeline, id }) => ({ project_id: pipeline.project, job_id: id }))]
      : ['pipeline.retry', pipelines.map(({ project, id }) => ({ project_id: project, pipeline_id: id }))];
  if (each.length === 0) return undefined;
  return each.length === 1 ? `${action} ${JSON.stringify(each[0])}` : `batch.run ${JSON.stringify({ action, each })}`;
}
