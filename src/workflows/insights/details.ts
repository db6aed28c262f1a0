// The durations and jobs of many pipelines at once. In REST they take two requests for each pipeline.
import { ActionError, type Call, collect, fullPathOf, graphqlAll, under } from '../../core/action/index.js';
import type { Job } from '../../actions/entities/job.js';
import { readBy } from '../side-reads.js';

/** So that one request is for at most 2,500 jobs. */
const PIPELINES_IN_PAGE = 50;
const JOBS = 'jobs(jobKind:BUILD,first:50)';

/** A slow answer must leave time for the other way. */
const SHARE_OF_TIME = 0.25;

/** By `edges`, since `nodes` would warn of each pipeline that has more jobs. */
const view = [
  ...['id', 'status', 'duration', `${JOBS}.page_info.has_next_page`],
  ...under(`${JOBS}.edges.node`, 'id name status allow_failure duration queued_duration'),
];

/** @route GET /projects/:id/pipelines/:pipeline_id/jobs */
export interface TimedJob extends Job {
  duration?: number | null;
  queued_duration?: number | null;
}

interface PipelineNode {
  id: number;
  status: string;
  duration?: number | null;
  /** Null where the token may not read them. */
  jobs?: { page_info?: { has_next_page?: boolean }; edges?: { node?: TimedJob | null }[] } | null;
}

export interface PipelineDetails {
  readonly status: string;
  readonly duration?: number | null;
  /** Absent unless they are all here. */
  readonly jobs?: TimedJob[];
}

/** Of the newest pipelines, by id. What GitLab does not give this way is simply missing. */
export async function readDetails(
  call: Call,
  project: string,
  ref: string | undefined,
  count: number,
): Promise<ReadonlyMap<number, PipelineDetails>> {
  const details = new Map<number, PipelineDetails>();
  const read = async (): Promise<void> => {
    const values = { path: await fullPathOf(call, 'project', project), ref, first: Math.min(count, PIPELINES_IN_PAGE) };
    const gitlab = call.gitlab.singleAttempt(call.signal);
    const nodes = graphqlAll<PipelineNode>(call, 'project(fullPath: $path).pipelines', values, view, { gitlab });
    for (const node of await collect(nodes, count)) details.set(node.id, detailsOf(node));
  };
  try {
    await readBy(call.clock.now() + call.settings.waitTimeout * SHARE_OF_TIME, call, read);
  } catch (error) {
    if (call.signal.aborted || !(error instanceof ActionError)) throw error;
  }
  return details;
}

function detailsOf({ status, duration, jobs }: PipelineNode): PipelineDetails {
  const rows = jobs?.edges?.flatMap(({ node }) => (node ? { ...node, status: node.status?.toLowerCase() } : []));
  return { status: status?.toLowerCase(), duration, jobs: jobs?.page_info?.has_next_page === false ? rows : undefined };
}
