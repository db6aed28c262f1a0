import type { Job } from '../../actions/entities/job.js';
import { excerptOf } from '../../actions/job/log/excerpt.js';
import { ActionError, type Call, path } from '../../core/action/index.js';
import { examine } from '../diagnose/evidence.js';
import { remedyOf } from '../diagnose/remedy.js';
import { groupAlike } from '../diagnose/report.js';
import { SideReads } from '../side-reads.js';
import type { JobDiagnosis } from './shapes.js';

const EXCERPT_TOKENS = 500;

/** What `pipeline.diagnose` finds, for one job. That groups alike jobs, and passes over those that may fail. */
export async function diagnoseJob(input: { project_id: string; job_id: number }, call: Call): Promise<JobDiagnosis> {
  const { project_id: project, job_id: id } = input;
  const job = await call.gitlab.get<Job>(path`/projects/${project}/jobs/${id}`);
  if (job.status !== 'failed' || !job.pipeline) throw new ActionError('failed', `Job ${id} has not failed.`);

  const pipeline = { project, id: job.pipeline.id, via: [], failsRoot: true };
  const failed = { id, name: job.name ?? '', reason: job.failure_reason ?? 'unknown_failure', pipeline };
  const reads = new SideReads(call);
  const group = groupAlike(await examine([{ ...failed, isTrigger: false }], call, reads))[0]!;
  reads.noteMissed();

  const [{ cause, suite }] = group.jobs;
  if (cause?.isCutShort) call.note("The log ends at the runner's size limit, so the cause may be missing.");
  return {
    remedy: remedyOf(group),
    fault: group.fault,
    exit: cause?.verdict,
    failed_test_count: suite?.failed ?? 0,
    failed_tests: suite?.tests ?? [],
    excerpt: cause?.lines.length ? excerptOf(cause.lines, EXCERPT_TOKENS) : undefined,
  };
}
