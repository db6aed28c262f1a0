// What the view draws. These are not in the catalog, so a client without views never pays for them.
import { defineAction, inJob, inProject, integer, text } from '../../core/action/index.js';
import { insights, insightsParams, measure } from '../insights/index.js';
import { readGraph } from './graph.js';
import { renderGraph } from './render.js';
import type { InsightsChart } from './shapes.js';

const graph = defineAction({
  id: 'pipeline.graph',
  kind: 'read',
  description: 'Get a pipeline with its stages, its jobs and the pipelines that they triggered.',
  uses: ['pipeline.get', 'job.list', 'job.list_bridges'],
  usesWith: { ref: 'pipeline.list', merge_request_iid: 'merge_request.get', job_id: 'job.get' },
  params: {
    ...inProject,
    pipeline_id: integer(undefined, { minimum: 1 }),
    ref: text(),
    merge_request_iid: integer(undefined, { minimum: 1 }),
    job_id: integer(undefined, { minimum: 1 }),
  },
  atMostOne: [['pipeline_id', 'ref', 'merge_request_iid', 'job_id']],
  run: readGraph,
  render: renderGraph,
});

const jobDiagnosis = defineAction({
  id: 'job.diagnose',
  kind: 'read',
  description: 'Find out why one job failed.',
  uses: ['pipeline.diagnose'],
  params: inJob,
  run: async (input, call) => (await import('./job-diagnosis.js')).diagnoseJob(input, call),
});

const insightsChart = defineAction({
  id: 'pipeline.insights_chart',
  kind: 'read',
  description: 'Measure CI health, with the outcome of each pipeline.',
  uses: [insights.id],
  params: insightsParams,
  async run(input, call): Promise<InsightsChart> {
    const { figures, runs } = await measure(input, call);
    const { project_id, ref } = input;
    const history = runs.map(({ id, hasFailed, seconds }) => ({
      id,
      failed: hasFailed,
      seconds: seconds ?? undefined,
    }));
    return { ...figures, project_id, ref, history: history.reverse() };
  },
  render: (data) => insights.render?.(data) ?? '',
});

export default [graph, jobDiagnosis, insightsChart];
