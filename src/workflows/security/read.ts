// One look at a merge request's security scans, and at GitLab's comparison of them with the target branch.
import {
  type Call,
  collect,
  EnumValue,
  fields,
  type GitLabApi,
  graphqlAll,
  graphqlGet,
  under,
} from '../../core/action/index.js';
import { SETTLED } from '../../actions/entities/ci-status.js';
import { type Finding, locationView } from '../../actions/entities/finding.js';
import { COMPARED_TYPES, type ScanSummary, scanSummaryView } from '../../actions/entities/security-scan.js';

export interface ScannedPipeline {
  id: number;
  iid: string;
  status: string;
  finished_at?: string | null;
  project?: { full_path: string } | null;
}

/** The scans of one pipeline, without those of its children. */
export interface PipelineScans {
  pipeline: ScannedPipeline;
  /** Null where the token may not read it. */
  summary?: ScanSummary | null;
  /** The jobs that declare a security report. */
  jobs?: { name: string; status: string }[] | null;
}

export interface ReportComparison {
  type: string;
  status?: string | null;
  status_reason?: string | null;
  report?: {
    base_report_created_at?: string | null;
    base_report_out_of_date?: boolean | null;
    added?: Finding[] | null;
    fixed?: Finding[] | null;
  } | null;
}

export interface SecurityState {
  /** That of the latest commit. */
  readonly pipeline?: ScannedPipeline;
  readonly scans: readonly PipelineScans[];
  readonly comparisons: readonly ReportComparison[];
  /** What GitLab has yet to finish, as in "its pipeline is running". */
  readonly awaited?: string;
}

const MERGE_REQUEST = 'project(fullPath: $path).mergeRequest(iid: $iid)';
const PIPELINE = 'project(fullPath: $path).pipeline(iid: $iid)';

/** GitLab stores scans in the background once a pipeline has ended. After this long, none is expected. */
const STORING_MS = 120_000;
/** GitLab nests child pipelines no deeper. */
const CHILD_LEVELS = 2;
const BEING_STORED = ['CREATED', 'PREPARING'];

const pipelineView = fields<ScannedPipeline>('id iid status finished_at project.full_path');

const scansView = [
  ...under('summary:security_report_summary', scanSummaryView(COMPARED_TYPES, 'name status')),
  ...under(`jobs(securityReportTypes:[${COMPARED_TYPES.join().toUpperCase()}],retried:false).nodes`, 'name status'),
];

const findingView = ['severity', 'state', 'title', ...locationView.map((name) => `${name}@16.4`)];
const comparisonView = [
  ...fields('status status_reason report.base_report_created_at report.base_report_out_of_date'),
  ...under('report.added', findingView),
  ...under('report.fixed', findingView),
];

export class SecurityReader {
  constructor(
    private readonly call: Call,
    private readonly gitlab: GitLabApi,
    private readonly mergeRequest: { readonly path: string; readonly iid: number },
  ) {}

  async read(): Promise<SecurityState> {
    const { head_pipeline: pipeline } = await this.get<{ head_pipeline?: ScannedPipeline | null }>(
      MERGE_REQUEST,
      this.mergeRequest,
      under('head_pipeline', pipelineView),
    );
    if (!pipeline) return { scans: [], comparisons: [] };
    const scans = await this.scansOf(pipeline, CHILD_LEVELS);
    // For a type that did not run, GitLab would call all of the target branch's findings fixed.
    const types = COMPARED_TYPES.filter((type) => scans.some(({ summary }) => summary?.[type]));
    const comparisons = (await Promise.all(types.map((type) => this.compare(type)))).flat();
    return { pipeline, scans, comparisons, awaited: this.awaitedIn(scans, comparisons) };
  }

  private async scansOf(pipeline: ScannedPipeline, levels: number): Promise<PipelineScans[]> {
    const at = { path: pipeline.project?.full_path ?? this.mergeRequest.path, iid: pipeline.iid };
    const { call, gitlab } = this;
    const [own, downstream] = await Promise.all([
      this.get<Omit<PipelineScans, 'pipeline'>>(PIPELINE, at, scansView),
      levels > 0
        ? collect(graphqlAll<ScannedPipeline>(call, `${PIPELINE}.downstream`, at, pipelineView, { gitlab }))
        : [],
    ]);
    const scans = [{ ...own, pipeline }];
    for (const child of downstream)
      if (child.project?.full_path === at.path) scans.push(...(await this.scansOf(child, levels - 1)));
    return scans;
  }

  /** A scan of only the changed files is compared apart, or all that is in the other files would count as fixed. */
  private async compare(type: string): Promise<ReportComparison[]> {
    const mayBePartial = type === 'sast' && (await this.call.gitlabHas({ version: '18.5' }));
    const modes = mayBePartial ? [new EnumValue('FULL'), new EnumValue('PARTIAL')] : [undefined];
    return Promise.all(
      modes.map(async (scan_mode) => {
        const values = { ...this.mergeRequest, report_type: new EnumValue(type.toUpperCase()), scan_mode };
        return { ...(await this.get<object>(`${MERGE_REQUEST}.findingReportsComparer`, values, comparisonView)), type };
      }),
    );
  }

  private awaitedIn(scans: readonly PipelineScans[], comparisons: readonly ReportComparison[]): string | undefined {
    const running = scans.find(({ pipeline }) => !SETTLED.includes(pipeline.status.toLowerCase()))?.pipeline;
    if (running) return `pipeline #${running.id} is ${running.status.toLowerCase()}`;
    if (scans.some((each) => this.isBeingStored(each))) return 'GitLab is storing the scans';
    return comparisons.some(({ status }) => status === 'PARSING') ? 'GitLab is comparing the scans' : undefined;
  }

  private isBeingStored(scans: PipelineScans): boolean {
    const stored = Object.values(scans.summary ?? {}).flatMap((section) => section?.scans ?? []);
    if (stored.some(({ status }) => BEING_STORED.includes(status))) return true;
    const hasJustEnded = this.call.clock.now() - Date.parse(scans.pipeline.finished_at ?? '') < STORING_MS;
    return hasJustEnded && jobsWithoutScan(scans).some(({ status }) => status === 'SUCCESS');
  }

  private get<Entity extends object>(field: string, values: object, view: readonly string[]): Promise<Entity> {
    return graphqlGet<Entity>(this.call, field, { ...values }, view, { gitlab: this.gitlab });
  }
}

/** A scan has the name of its job. */
export function jobsWithoutScan({ summary, jobs }: PipelineScans): NonNullable<PipelineScans['jobs']> {
  const names = Object.values(summary ?? {}).flatMap((section) => section?.scans?.map(({ name }) => name) ?? []);
  return (jobs ?? []).filter(({ name }) => !names.includes(name));
}
