import { SETTLED } from '../../actions/entities/ci-status.js';
import type { TriggerJob } from '../../actions/entities/job.js';
import type { Pipeline } from '../../actions/entities/pipeline.js';
import {
  ActionError,
  type Call,
  groupBy,
  MAX_RESULT_BYTES,
  parseWebUrl,
  path,
  quote,
  shorten,
  sizeOf,
} from '../../core/action/index.js';
import { type PipelineTarget, locate, type PipelineRef, pipelineRefOf, readPipeline } from '../diagnose/locate.js';
import { firstRows } from '../first-rows.js';
import { oneLine } from '../wording.js';
import type { Graph, GraphJob, GraphStage } from './shapes.js';

const MAX_ATTEMPTS = 2000;
/** The rest of a result is for the pipeline's own fields. */
const ROOM_FOR_JOBS = MAX_RESULT_BYTES - 4000;

/** Where there is no room for all jobs, those with these statuses go last. */
const UNEVENTFUL = ['created', 'success', 'skipped'];

interface Timed {
  status?: string;
  duration?: number | null;
  started_at?: string | null;
}

type StagedJob = TriggerJob & Timed & { stage?: string; commit?: { title?: string }; isTrigger: boolean };

/** One pipeline. Those that it triggered are only named: the view reads each with a call of its own. */
export async function readGraph(target: PipelineTarget, call: Call): Promise<Graph> {
  const address = await find(target, call);
  // The pipeline is read first. The other way round, it might have ended while its jobs were shown as running.
  const about: Partial<Pipeline> & Timed & { name?: string | null } = await readPipeline(address, call);
  const attempts = (await Promise.all([readJobs(address, 'jobs', call), readJobs(address, 'bridges', call)])).flat();
  const stages = stagesOf(attempts, (job) => showJob(job, address, about, call));
  const jobs = stages.flatMap((stage) => stage.jobs);
  const status = about.status ?? 'unknown';
  // A pipeline's status follows its jobs' with a delay.
  const settled = SETTLED.includes(status) && jobs.every((job) => [...SETTLED, 'created'].includes(job.status));

  const here = { project_id: address.project, pipeline_id: address.id };
  if (status === 'failed') call.suggest(`To see why, call pipeline.diagnose with ${JSON.stringify(here)}.`);
  else if (!settled) call.suggest(`To wait for its end, call pipeline.wait with ${JSON.stringify(here)}.`);

  const { gitlabUrl } = call.settings;
  const byStatus = groupBy(jobs, (job) => (job.allow_failure ? 'warning' : job.status));
  return {
    ...here,
    status,
    settled,
    title: oneLine(about.name ?? attempts[0]?.commit?.title, 120) || undefined,
    project_path: about.web_url?.startsWith(`${gitlabUrl}/`) ? parseWebUrl(about.web_url, gitlabUrl).path : undefined,
    ref: about.ref,
    sha: about.sha?.slice(0, 8),
    seconds: secondsOf(about, call),
    web_url: about.web_url,
    yaml_errors: about.yaml_errors ? shorten(about.yaml_errors, 600) : undefined,
    counts: Object.fromEntries([...byStatus].map(([name, { length }]) => [name, length])),
    stages: fitted(stages, call),
  };
}

async function find(target: PipelineTarget, call: Call): Promise<PipelineRef> {
  const { project_id, pipeline_id, ref, merge_request_iid, job_id } = target;
  if (pipeline_id ?? ref ?? merge_request_iid ?? job_id) return locate(target, call);
  // A step, so that exclusions and guards on the list hold.
  const { pipelines } = await call.invoke('pipeline.list', { project_id, per_page: 1 });
  const [newest] = pipelines as Pipeline[];
  if (!newest) throw new ActionError('failed', `No pipeline has run in ${quote(project_id)}.`);
  return { project: project_id, id: newest.id };
}

async function readJobs({ project, id }: PipelineRef, kind: 'jobs' | 'bridges', call: Call): Promise<StagedJob[]> {
  const list = call.gitlab.all<StagedJob>(path`/projects/${project}/pipelines/${id}/${kind}`, {
    include_retried: true,
  });
  const { rows, isCut } = await firstRows(list, MAX_ATTEMPTS);
  if (isCut) call.note(`Only the newest ${MAX_ATTEMPTS} jobs were read.`);
  return rows.map((row) => ({ ...row, isTrigger: kind === 'bridges' }));
}

/** REST does not give the order of stages. GitLab creates jobs in that order, so each job's first attempt tells it. */
function stagesOf(attempts: StagedJob[], show: (job: StagedJob) => GraphJob): GraphStage[] {
  // A map keeps a key's first place and its last value.
  const latest = new Map(attempts.toSorted((a, b) => a.id - b.id).map((job) => [job.name, job]));
  return [...groupBy(latest.values(), ({ stage }) => stage)].map(([name, jobs]) => ({
    name: oneLine(name, 60),
    jobs: jobs.map(show).sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })),
  }));
}

function showJob(job: StagedJob, { project }: PipelineRef, about: Partial<Pipeline>, call: Call): GraphJob {
  const hasFailed = job.status === 'failed';
  const below = pipelineRefOf(job.downstream_pipeline, { name: project, id: about.project_id }, call);
  return {
    id: job.id,
    name: oneLine(job.name, 100),
    status: job.status ?? 'unknown',
    seconds: secondsOf(job, call),
    ...(hasFailed && job.allow_failure && { allow_failure: true }),
    ...(hasFailed && job.failure_reason && { failure_reason: job.failure_reason }),
    ...(job.isTrigger && { trigger: true }),
    ...(below && {
      downstream: {
        project_id: below.project,
        pipeline_id: below.id,
        status: job.downstream_pipeline?.status,
      },
    }),
  };
}

function secondsOf({ status, duration, started_at }: Timed, { clock }: Call): number | undefined {
  const sinceStart = status === 'running' && started_at ? (clock.now() - Date.parse(started_at)) / 1000 : undefined;
  const seconds = duration ?? sinceStart;
  return seconds === undefined ? undefined : Math.max(0, Math.floor(seconds));
}

/** The size cap would cut off the last stages. This leaves out the jobs that say least instead. */
function fitted(stages: GraphStage[], call: Call): GraphStage[] {
  const rank = ({ status, downstream }: GraphJob): number =>
    status === 'failed' || downstream ? 0 : 2 + UNEVENTFUL.indexOf(status);
  const all = stages.flatMap(({ jobs }) => jobs).sort((a, b) => rank(a) - rank(b));
  let room = ROOM_FOR_JOBS - sizeOf(stages.map(({ name }) => ({ name, jobs: [] })));
  const kept = new Set(all.filter((job) => (room -= sizeOf(job) + 2) >= 0));
  if (kept.size < all.length)
    call.note(`${kept.size} of ${all.length} jobs are shown, those that need attention first.`);
  return stages.map(({ name, jobs }) => ({ name, jobs: jobs.filter((job) => kept.has(job)) }));
}
