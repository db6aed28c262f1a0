import {
  ahead,
  bounded,
  type Call,
  collect,
  defineAction,
  inProject,
  type InputOf,
  path,
  text,
} from '../../core/action/index.js';
import { Survey } from '../survey.js';
import { dayOf } from '../wording.js';
import { readDetails } from './details.js';
import { figuresOf, type Insights } from './figures.js';
import { flakyTests, readOutcomes, reportsWorthReading } from './flaky-tests.js';
import { renderInsights } from './render.js';
import { type ListedPipeline, type PipelineRun, readRun } from './runs.js';

const LAST = 100;

export const insightsParams = {
  ...inProject,
  ref: text('Only this branch or tag'),
  last: bounded(`How many pipelines; default ${LAST}`, 1, 300),
};

export const insights = defineAction({
  id: 'pipeline.insights',
  kind: 'read',
  description:
    'Measure CI health over the last pipelines of a project: failure rate, flaky jobs and tests, the slowest jobs, queue time, and the trend.',
  keywords:
    'analytics statistics metrics reliability flaky intermittent unstable failure rate slowest slower queue test job flakiest slow stages trend',
  uses: ['pipeline.list', 'pipeline.get', 'pipeline.test_report', 'job.list'],
  params: insightsParams,
  run: async (input, call) => (await measure(input, call)).figures,
  render: renderInsights,
});

export default [insights];

/** `runs` are the pipelines that passed or failed, newest first. */
export async function measure(
  { project_id, ref, last = LAST }: InputOf<typeof insightsParams>,
  call: Call,
): Promise<{ figures: Insights; runs: PipelineRun[] }> {
  const survey = new Survey(call, 'Listing the pipelines');
  const query = { ref, per_page: Math.min(100, last) };
  const list = call.gitlab.all<ListedPipeline>(path`/projects/${project_id}/pipelines`, query);
  const details = ahead(readDetails(call, project_id, ref, last));
  const rows = await collect(list, last);
  // One that was cancelled or still runs has no verdict.
  const decided = rows.filter(({ status }) => status === 'success' || status === 'failed');
  const reported = reportsWorthReading(call, decided);

  survey.expect(decided.length + reported.length, 'pipelines and test reports');
  const [runs, outcomes] = await Promise.all([
    Promise.all(decided.map((pipeline) => survey.counted(readRun(survey, project_id, pipeline, details)))),
    Promise.all(reported.map((pipeline) => survey.counted(readOutcomes(survey, project_id, pipeline)))),
  ]);
  survey.noteMissed();

  const compared = outcomes.filter((each) => each !== undefined);
  const figures = {
    pipelines: rows.length,
    first_day: dayOf(rows.at(-1)?.created_at),
    last_day: dayOf(rows[0]?.created_at),
    ...figuresOf(runs),
    ...flakyTests(compared),
  };
  return { figures, runs };
}
