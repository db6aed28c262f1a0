// Which buttons a pipeline or a job has, by GitLab's rules and the server's policy.
import type { ViewContext, ViewWrite } from '../../src/adapters/mcp/features/views/contract.js';
import type { Graph, GraphJob } from '../../src/workflows/views/shapes.js';
import { canCallTools } from '../host.js';
import type { IconName } from '../parts/icon.js';

export interface Command {
  readonly action: ViewWrite;
  readonly params: { project_id: string; job_id?: number; pipeline_id?: number };
  readonly verb: string;
  readonly subject: string;
  readonly icon: IconName;
  /** Asked first, where a slip of the finger would deploy something or throw work away. */
  readonly question?: string;
}

const CANCELABLE = ['created', 'waiting_for_resource', 'preparing', 'waiting_for_callback', 'pending', 'running'];
const RETRYABLE = ['failed', 'canceled'];

export const mayRun = (view: ViewContext, action: string): boolean => canCallTools() && view.allowed.includes(action);

export function jobCommand(view: ViewContext, { project_id }: Graph, job: GraphJob): Command | undefined {
  const { id, name: subject, status, trigger } = job;
  const on = { params: { project_id, job_id: id }, subject };
  let command: Command | undefined;
  if (RETRYABLE.includes(status)) command = { action: 'job.retry', verb: 'Retry', icon: 'retry', ...on };
  else if (status === 'manual' || status === 'scheduled')
    command = { action: 'job.play', verb: 'Run', icon: 'play', question: `Run ${subject} now?`, ...on };
  // GitLab cannot cancel a trigger job, only the pipeline that it started.
  else if (CANCELABLE.includes(status) && status !== 'created' && !trigger)
    command = { action: 'job.cancel', verb: 'Cancel', icon: 'stop', question: `Cancel ${subject}?`, ...on };
  return command && mayRun(view, command.action) ? command : undefined;
}

export function pipelineCommand(view: ViewContext, graph: Graph): Command | undefined {
  const { project_id, pipeline_id, status, stages } = graph;
  const on = { params: { project_id, pipeline_id }, subject: `pipeline #${pipeline_id}` };
  const question = `Cancel pipeline #${pipeline_id} and all its running jobs?`;
  // Retrying a pipeline leaves its trigger jobs as they are.
  const hasRetries = stages.some(({ jobs }) => jobs.some((job) => RETRYABLE.includes(job.status) && !job.trigger));
  let command: Command | undefined;
  if (CANCELABLE.includes(status))
    command = { action: 'pipeline.cancel', verb: 'Cancel', icon: 'stop', question, ...on };
  else if (RETRYABLE.includes(status) && hasRetries)
    command = { action: 'pipeline.retry', verb: 'Retry', icon: 'retry', ...on };
  return command && mayRun(view, command.action) ? command : undefined;
}
