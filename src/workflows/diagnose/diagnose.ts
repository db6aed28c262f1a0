import { ahead, type Call, shorten } from '../../core/action/index.js';
import { SETTLED } from '../../actions/entities/ci-status.js';
import { examine } from './evidence.js';
import { ADVICE, type Fault } from './fault.js';
import { type PipelineTarget, locate, readPipeline } from './locate.js';
import { retryCall, retryOrFix } from './remedy.js';
import { describeGroups, groupAlike, namesOf, placeOf } from './report.js';
import { readBy, SideReads } from '../side-reads.js';
import { countOf } from '../wording.js';
import { type Findings, listJobs, Walk } from './walk.js';

const MAX_REJECTED = 3;

/** The work of `pipeline.diagnose`: find the pipeline, walk to its failed jobs, read their evidence, report. */
export async function diagnosePipeline(target: PipelineTarget, call: Call): Promise<object> {
  // Clients give up after a while, so it answers by the deadline with what it has read.
  const { waitTimeout } = call.settings;
  const deadline = call.clock.now() + waitTimeout;
  const root = await readBy(deadline, call, () => locate(target, call));
  // The jobs of another project wait until the hooks have seen it.
  const jobs = root.project === target.project_id ? ahead(listJobs(root, call)) : undefined;
  const about = await readBy(deadline, call, () => readPipeline(root, call));
  call.progress.report({ progress: 1, message: `Looking for the failed jobs of pipeline ${root.id}` });

  // A downstream pipeline that stalls must leave time for the logs.
  const [searches, reads] = [new SideReads(call, deadline - waitTimeout / 2), new SideReads(call, deadline)];
  const findings = await new Walk(call, searches).from(root, about, deadline, jobs);
  const groups = groupAlike(await examine(findings.failed, call, reads));
  searches.noteMissed();
  reads.noteMissed();

  const { allowed, rejected } = findings;
  const status = about.status ?? 'unknown';
  const faults: Fault[] = [...rejected.map(() => 'ci_file' as const), ...groups.map(({ fault }) => fault)];
  const retry = retryCall(groups);
  if (retry) call.suggest(`To retry, call ${retry}`);
  if (groups.some(({ jobs: [first] }) => first.cause ?? first.isUnread))
    call.suggest('To read around a line, call job.trace with job_id and start_line.');
  for (const advice of faults.flatMap((fault) => ADVICE[fault] ?? [])) call.suggest(advice);
  if (!SETTLED.includes(status)) call.suggest('It has not finished: pipeline.wait waits for that.');

  return {
    summary: summaryOf(status, findings),
    ...(faults.length > 0 && { retry_or_fix: retryOrFix(groups, rejected.length > 0) }),
    ...(root.project !== target.project_id && { project_id: root.project }),
    pipeline_id: root.id,
    status,
    ref: about.ref,
    web_url: about.web_url,
    ...(rejected.length > 0 && {
      ci_file_errors: rejected.slice(0, MAX_REJECTED).map(({ pipeline, errors }) => ({
        ...placeOf(pipeline, root.project),
        fault: 'ci_file',
        yaml_errors: shorten(errors, 600),
      })),
    }),
    ...describeGroups(groups, root.project),
    ...(allowed.length > 0 && { allowed_to_fail: namesOf(allowed) }),
  };
}

function summaryOf(status: string, { failed, rejected }: Findings): string {
  const hidden = [...failed, ...rejected].filter(({ pipeline }) => !pipeline.failsRoot).length;
  const sentences = [
    rejected.length > 0 && `GitLab rejected the CI configuration of ${countOf(rejected.length, 'pipeline')}.`,
    failed.length > 0 && `${countOf(failed.length, 'job')} failed.`,
    hidden > 0 && `${countOf(hidden, 'failure')} downstream did not fail this pipeline: the trigger job passed.`,
  ].filter(Boolean);
  if (sentences.length > 0) return sentences.join(' ');
  if (status !== 'failed') return `No job has failed it. Its status is ${status}.`;
  return 'It failed with no failed job, and GitLab names no cause. Its CI file, an external commit status or a limit can do that: see its page.';
}
