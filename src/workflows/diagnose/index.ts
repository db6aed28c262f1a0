import { defineAction, inProject, integer, text } from '../../core/action/index.js';

const diagnose = defineAction({
  id: 'pipeline.diagnose',
  everyday: true,
  kind: 'read',
  description:
    'Find out why a pipeline failed, in one call: the jobs that failed it (child and downstream pipelines too), their failed tests, and the log lines that show the cause.',
  keywords: 'broken red failing failure build ci debug troubleshoot explain root cause error wrong',
  uses: [
    'pipeline.get',
    'pipeline.list',
    'pipeline.test_report',
    'job.get',
    'job.list',
    'job.list_bridges',
    'job.trace',
    'merge_request.get',
  ],
  params: {
    ...inProject,
    pipeline_id: integer(undefined, { minimum: 1 }),
    ref: text('A branch or tag: its newest pipeline'),
    merge_request_iid: integer('A merge request: its head pipeline', { minimum: 1 }),
    job_id: integer('A job: the pipeline that it is in', { minimum: 1 }),
  },
  exactlyOne: [['pipeline_id', 'ref', 'merge_request_iid', 'job_id']],
  run: async (input, call) => (await import('./diagnose.js')).diagnosePipeline(input, call),
});

export default [diagnose];
