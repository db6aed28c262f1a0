import {
  type Action,
  type Call,
  choice,
  fields,
  flag,
  GitLabError,
  inJob,
  inPipeline,
  inProject,
  type InputOf,
  type JsonObject,
  list,
  object,
  path,
  pickFields,
  rest,
  text,
} from '../../core/action/index.js';
import { ciVariable } from '../params/ci.js';
import { CI_STATUSES } from '../entities/ci-status.js';
import { noteCancel, suggestJobWait } from '../families/ci-remarks.js';
import { jobView } from '../entities/job.js';

const JOB = '/projects/:project_id/jobs/:job_id';
const PIPELINE = '/projects/:project_id/pipelines/:pipeline_id';

const scope = list(choice(CI_STATUSES), 'Only these statuses');
const ofPipeline = { ...inPipeline, scope };

const jobRow = fields('id name stage status allow_failure failure_reason');
const triggerRow = [
  ...jobRow,
  ...fields('downstream_pipeline.id downstream_pipeline.project_id downstream_pipeline.status'),
];

const pipelineJobs = rest({
  id: 'job.list',
  everyday: true,
  kind: 'read',
  description: "List a pipeline's jobs, and its trigger jobs with the pipelines that they started.",
  keywords: 'builds stages failed steps',
  uses: ['job.list_bridges'],
  route: `GET ${PIPELINE}/jobs`,
  params: { ...ofPipeline, include_retried: flag('Old attempts too') },
  list: 'jobs',
  show: [...jobRow, 'duration'],
});

/** GitLab lists trigger jobs apart, though one may be all that failed. They come with the first page. */
async function triggerJobs(given: JsonObject, call: Call): Promise<JsonObject> {
  const input = given as InputOf<typeof ofPipeline> & { page?: number; fields?: string[] };
  if ((input.page ?? 1) > 1) return {};
  const bridges = path`/projects/${input.project_id}/pipelines/${input.pipeline_id}/bridges`;
  const rows: JsonObject[] = [];
  try {
    for await (const row of call.gitlab.all(bridges, { scope: input.scope })) rows.push(row);
  } catch (error) {
    if (!(error instanceof GitLabError)) throw error;
    call.note(`Trigger jobs may be missing, as they could not be read. ${error.message}`);
  }
  return rows.length > 0 ? { trigger_jobs: pickFields(rows, triggerRow, input.fields) } : {};
}

export const jobs: Action[] = [
  {
    ...pipelineJobs,
    async run(input, call) {
      const [page, triggers] = await Promise.all([pipelineJobs.run(input, call), triggerJobs(input, call)]);
      return { ...page, ...triggers };
    },
  },
  rest({
    id: 'job.list_bridges',
    knownAs: 'list_downstream',
    kind: 'read',
    description: "List only a pipeline's trigger jobs, with the child or downstream pipelines that they started.",
    keywords: 'multi-project downstream child',
    route: `GET ${PIPELINE}/bridges`,
    params: ofPipeline,
    list: 'bridges',
    show: triggerRow,
  }),
  rest({
    id: 'job.list_project',
    kind: 'read',
    description: 'List the jobs of a whole project, across its pipelines, the newest first.',
    keywords: 'builds recent all failed running today',
    route: 'GET /projects/:project_id/jobs',
    params: { ...inProject, scope, ref: text(), include_retried: flag('Always in effect').notSent() },
    reshape(rows: { ref?: string }[] | undefined, { ref }, call) {
      if (!ref || !Array.isArray(rows) || rows.every((row) => row.ref === ref)) return rows;
      call.note('This GitLab does not filter by ref, so each page is filtered here, and the counts are of all jobs.');
      return rows.filter((row) => row.ref === ref);
    },
    list: 'jobs',
    show: fields('id name status failure_reason ref pipeline.id'),
  }),
  rest({
    id: 'job.get',
    everyday: true,
    kind: 'read',
    description: 'Get one CI job: its status, timing, runner and artifacts.',
    keywords: 'build details long duration status took runner',
    route: `GET ${JOB}`,
    params: inJob,
    show: [
      ...jobView,
      ...fields(`
        started_at queued_duration coverage commit.short_id user.username runner.id runner.description tag_list
        artifacts.filename artifacts.size artifacts_expire_at`),
    ],
  }),
  rest({
    id: 'job.retry',
    everyday: true,
    kind: 'write',
    description: 'Run one finished job again. The new attempt has a new id.',
    keywords: 'rerun restart build',
    route: `POST ${JOB}/retry`,
    params: inJob,
    explain: {
      404: async (_input, call) =>
        (await call.gitlabHas({ version: '17.0' })) ? undefined : 'Retrying a trigger job needs GitLab 17.0 or later.',
    },
    reshape: suggestJobWait,
    show: jobView,
  }),
  rest({
    id: 'job.play',
    kind: 'write',
    description: 'Start a manual or delayed job.',
    keywords: 'run trigger deploy press button click gate',
    route: `POST ${JOB}/play`,
    params: { ...inJob, variables: list(object(ciVariable)).sentAs('job_variables_attributes') },
    reshape: suggestJobWait,
    show: jobView,
  }),
  rest({
    id: 'job.cancel',
    kind: 'write',
    description: 'Cancel one running or pending job.',
    keywords: 'stop abort kill build',
    route: `POST ${JOB}/cancel`,
    params: { ...inJob, force: flag('End a job that is stuck in canceling').needing({ version: '17.10' }, [true]) },
    reshape: noteCancel,
    show: jobView,
  }),
  rest({
    id: 'job.erase',
    kind: 'destructive',
    description: "Erase a job's log and artifacts.",
    keywords: 'delete wipe trace leaked',
    uses: ['job.delete_artifacts'],
    route: `POST ${JOB}/erase`,
    params: inJob,
    show: fields('id name status erased_at web_url'),
  }),
];
