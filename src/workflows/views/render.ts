import { formatDuration, groupBy, type JsonObject, listed } from '../../core/action/index.js';
import type { Graph, GraphJob, GraphStage } from './shapes.js';

const MAX_NAMED = 8;

/** For the model. The user has the picture, so of many jobs in one state it names only the first. */
export function renderGraph(data: JsonObject): string {
  const graph = data as unknown as Graph;
  const { pipeline_id, project_path = graph.project_id, ref, status, seconds, title, web_url, yaml_errors } = graph;
  const counts = Object.entries(graph.counts).map(([name, count]) => `${count} ${name.replace('warning', ALLOWED)}`);
  return [
    `Pipeline ${pipeline_id} of ${project_path}, on ${ref}: ${status}${timeOf(seconds)}`,
    title,
    web_url,
    yaml_errors && `Its CI file has errors: ${yaml_errors}`,
    `Jobs: ${counts.join(', ') || 'none'}`,
    ...graph.stages.flatMap(linesOf),
  ]
    .filter(Boolean)
    .join('\n');
}

const ALLOWED = 'allowed to fail';

function linesOf({ name, jobs }: GraphStage): string[] {
  const byStatus = groupBy(jobs, (job) => (job.allow_failure ? `failed, ${ALLOWED}` : job.status));
  return [
    `## ${name}`,
    ...[...byStatus].map(([status, same]) => `${status}: ${listed(same.map(label), MAX_NAMED, '; ')}`),
  ];
}

function label({ id, name, seconds, downstream: below }: GraphJob): string {
  const triggered = below ? `, triggered pipeline ${below.pipeline_id} of ${below.project_id}: ${below.status}` : '';
  return `${name} (job ${id}${timeOf(seconds)}${triggered})`;
}

function timeOf(seconds: number | undefined): string {
  return seconds === undefined ? '' : `, ${formatDuration(seconds * 1000)}`;
}
