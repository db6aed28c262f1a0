import { type Call, type JsonObject, path } from '../../core/action/index.js';
import type { Pipeline } from '../../actions/entities/pipeline.js';
import type { TriggerJob } from '../../actions/entities/job.js';
import { configErrorsOf } from './config-errors.js';
import { type PipelineRef, pipelineRefOf, readPipeline } from './locate.js';
import { readBy, type SideReads } from '../side-reads.js';

const MAX_DEPTH = 10;
const MAX_PIPELINES = 100;

export interface VisitedPipeline extends PipelineRef {
  /** The trigger jobs that lead to it. */
  readonly via: readonly string[];
  /** False below a trigger job that passed without waiting for the result. */
  readonly failsRoot: boolean;
}

export interface FailedJob {
  readonly id: number;
  readonly name: string;
  readonly reason: string;
  readonly pipeline: VisitedPipeline;
  /** A trigger job has no log. */
  readonly isTrigger: boolean;
  /** What became of the pipeline that it triggered. */
  readonly downstream?: string;
}

export interface Findings {
  readonly failed: FailedJob[];
  readonly allowed: string[];
  readonly rejected: { pipeline: VisitedPipeline; errors: string }[];
}

interface JobLists {
  /** Only the failed ones. */
  readonly jobs: TriggerJob[];
  readonly triggers: TriggerJob[];
}

interface Visit extends JobLists {
  readonly pipeline: VisitedPipeline;
  readonly about: Partial<Pipeline>;
}

interface Branch {
  readonly pipeline: VisitedPipeline;
  /** Its trigger job, if that failed. */
  readonly trigger?: FailedJob;
}

/** GitLab leaves old attempts out of both lists. */
export async function listJobs({ project, id }: PipelineRef, call: Call): Promise<JobLists> {
  const list = async (kind: string, query?: JsonObject): Promise<TriggerJob[]> => {
    const rows = new Map<number, TriggerJob>();
    const route = path`/projects/${project}/pipelines/${id}/${kind}`;
    // By id: a job that fails meanwhile pushes a row onto the next page too.
    for await (const row of call.gitlab.all<TriggerJob>(route, query)) rows.set(row.id, row);
    return [...rows.values()].sort((a, b) => a.id - b.id);
  };
  const [jobs, triggers] = await Promise.all([list('jobs', { scope: ['failed'] }), list('bridges')]);
  return { jobs, triggers };
}

/** Goes down from a pipeline through all that it triggered, a level at a time, and collects what failed. */
export class Walk {
  private readonly findings: Findings = { failed: [], allowed: [], rejected: [] };
  private readonly seen = new Set<number>();
  private unvisited = 0;

  constructor(
    private readonly call: Call,
    private readonly reads: SideReads,
  ) {}

  async from(
    address: PipelineRef,
    about: Partial<Pipeline>,
    deadline: number,
    early?: Promise<JobLists>,
  ): Promise<Findings> {
    this.seen.add(address.id);
    const root = { ...address, via: [], failsRoot: true };
    let branches = this.record(
      await this.explained(await readBy(deadline, this.call, () => this.visit(root, about, early))),
    );
    while (branches.length > 0) {
      // What fails the root goes first, in case the limit is reached.
      const level = branches.sort((a, b) => Number(!a.trigger) - Number(!b.trigger));
      const visits = await Promise.all(level.map(({ pipeline }) => this.follow(pipeline)));
      branches = level.flatMap(({ pipeline, trigger }, index) => {
        const visit = visits[index];
        const count = (): number => this.findings.failed.length + this.findings.rejected.length;
        const before = count();
        const below = visit ? this.record(visit) : [];
        const isExplained = count() > before || below.some((branch) => branch.trigger);
        if (trigger && !isExplained) {
          const state = visit ? `${visit.about.status}, with no failed job` : 'not read';
          this.findings.failed.push({
            ...trigger,
            downstream: `${pipeline.id} of project ${pipeline.project}: ${state}`,
          });
        }
        return below;
      });
    }
    if (this.unvisited > 0) {
      const limits = `${MAX_PIPELINES} pipelines or ${MAX_DEPTH} levels`;
      this.call.note(`Stopped at ${limits}: ${this.unvisited} downstream pipelines were not read.`);
    }
    return this.findings;
  }

  private async follow(pipeline: VisitedPipeline): Promise<Visit | undefined> {
    if (this.seen.has(pipeline.id)) return undefined;
    if (this.seen.size >= MAX_PIPELINES || pipeline.via.length > MAX_DEPTH) return void this.unvisited++;
    this.seen.add(pipeline.id);
    const what = `downstream pipeline ${pipeline.id} of project ${pipeline.project}`;
    const visit = await this.reads.attempt(what, async () =>
      this.visit(pipeline, await readPipeline(pipeline, this.call)),
    );
    return visit && this.explained(visit);
  }

  /** Adds the CI file's errors where nothing else says why the pipeline failed. */
  private async explained(visit: Visit): Promise<Visit> {
    const { pipeline, about, jobs, triggers } = visit;
    if (about.status !== 'failed' || about.yaml_errors || jobs.length + triggers.length > 0) return visit;
    const what = `the CI file of pipeline ${pipeline.id}`;
    const yaml_errors = await this.reads.attempt(what, () => configErrorsOf(pipeline, about, this.call));
    return { ...visit, about: { ...about, yaml_errors } };
  }

  /** `early` was read beside `about`, and so may be from just before the pipeline failed. */
  private async visit(pipeline: VisitedPipeline, about: Partial<Pipeline>, early?: Promise<JobLists>): Promise<Visit> {
    const lists = await early;
    const hasFailure =
      lists && [...lists.jobs, ...lists.triggers].some((job) => job.status === 'failed' && !job.allow_failure);
    const isCurrent = lists && (hasFailure || about.status !== 'failed');
    return { pipeline, about, ...(isCurrent ? lists : await listJobs(pipeline, this.call)) };
  }

  /** Returns the pipelines to go on to. */
  private record({ pipeline, about, jobs, triggers }: Visit): Branch[] {
    const { failed, allowed, rejected } = this.findings;
    const errors = about.yaml_errors;
    if (errors) rejected.push({ pipeline, errors });

    const branches: Branch[] = [];
    for (const row of [...jobs, ...triggers]) {
      const name = row.name ?? 'unnamed';
      const reason = row.failure_reason ?? 'unknown_failure';
      const job = { id: row.id, name, reason, pipeline, isTrigger: triggers.includes(row) };
      const hasFailed = row.status === 'failed';
      const below = pipelineRefOf(row.downstream_pipeline, { name: pipeline.project, id: about.project_id }, this.call);
      if (row.allow_failure === true) {
        if (hasFailed || row.downstream_pipeline?.status === 'failed') allowed.push(name);
      } else if (below) {
        const next = {
          ...below,
          via: [...pipeline.via, name],
          failsRoot: pipeline.failsRoot && row.status !== 'success',
        };
        branches.push({ pipeline: next, trigger: hasFailed ? job : undefined });
      } else if (hasFailed) failed.push(job);
    }
    return branches;
  }
}
