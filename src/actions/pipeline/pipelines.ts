import {
  type Action,
  applyView,
  type Call,
  choice,
  fields,
  flag,
  hasStatus,
  inPipeline,
  inProject,
  type JsonObject,
  list,
  object,
  rest,
  revealParam,
  text,
} from '../../core/action/index.js';
import { ciInputs, pipelineVariable } from '../params/ci.js';
import { fullSha } from '../params/commit-sha.js';
import { usernameFilter } from '../params/lookups.js';
import { direction } from '../params/sorting.js';
import { type Pipeline, pipelineRow, pipelineView } from '../entities/pipeline.js';
import { CI_STATUSES, ENDED } from '../entities/ci-status.js';
import { noteCancel, suggestWait } from '../families/ci-remarks.js';
import { pastTime } from '../params/time.js';
import { mergeRequestPipelineOf } from './head-pipeline.js';

const PIPELINES = '/projects/:project_id/pipelines';
const PIPELINE = `${PIPELINES}/:pipeline_id`;

const timeFilter = pastTime('ISO 8601');
const pipelineDetail = [...pipelineView, ...fields('name user.username started_at queued_duration coverage')];

const latestOfRef = rest({
  id: 'pipeline.latest',
  kind: 'read',
  description: 'Get the pipeline of the latest commit of a branch or tag.',
  keywords: 'last current build status green passing',
  route: `GET ${PIPELINES}/latest`,
  params: {
    ...inProject,
    ref: text('Default: the default branch'),
    or_earlier: flag("If that commit has none, give the ref's newest").notSent(),
  },
  explain: { 403: () => 'It also answers so if the latest commit has no pipeline; pipeline.list shows older ones.' },
  show: pipelineDetail,
});

/** GitLab's route does not know the pipelines of the branch's merge requests. */
const latestOfHead: Action = {
  ...latestOfRef,
  async run(input, call) {
    const { project_id, ref } = input as { project_id: string; ref?: string };
    const other = ref === undefined ? undefined : await mergeRequestPipelineOf(call, project_id, ref, { ofHead: true });
    if (!other) return latestOfRef.run(input, call);
    try {
      const own = (await latestOfRef.run(input, call)) as Partial<Pipeline>;
      if ((own.id ?? Infinity) >= other.id) return own;
    } catch (error) {
      if (!hasStatus(error, 403, 404)) throw error;
    }
    call.note("This is the head pipeline of the branch's merge request: the branch has none of its own that is newer.");
    return applyView(other, pipelineDetail, input, call);
  },
};

const latest: Action = {
  ...latestOfHead,
  async run(input, call) {
    try {
      return await latestOfHead.run(input, call);
    } catch (error) {
      const earlier = input.or_earlier === true && hasStatus(error, 403) && (await earlierPipeline(input, call));
      if (!earlier) throw error;
      return earlier;
    }
  },
};

/** In steps, so that exclusions and guards on each read hold. The keys it adds are those of jmrplens/gitlab-mcp-server. */
async function earlierPipeline({ project_id, ref, fields }: JsonObject, call: Call): Promise<JsonObject | undefined> {
  const name = ref ?? (await call.invoke('project.get', { project_id })).default_branch;
  if (!name) return undefined;
  const { pipelines } = await call.invoke('pipeline.list', { project_id, ref: name, per_page: 1 });
  const [newest] = pipelines as Pipeline[];
  if (!newest) return undefined;
  const pipeline = await call.invoke('pipeline.get', { project_id, pipeline_id: newest.id, fields });
  const head = await call.invoke('repository.commit_get', { project_id, sha: name, fields: ['id'] });
  if (head.id === pipeline.sha) return pipeline;
  const fallback_note = 'The latest commit has no pipeline. This one ran for an earlier commit.';
  return { fallback_note, head_sha: head.id, ...pipeline };
}

export const pipelines = [
  rest({
    id: 'pipeline.list',
    everyday: true,
    kind: 'read',
    description: "List a project's CI pipelines, the newest first.",
    keywords: 'builds workflow runs recent failed history last',
    route: `GET ${PIPELINES}`,
    params: {
      ...inProject,
      status: choice(CI_STATUSES),
      scope: choice(['running', 'pending', 'finished', 'branches', 'tags']),
      ref: text(),
      sha: text(),
      source: text('Such as push, schedule or merge_request_event. Child pipelines need parent_pipeline').needing(
        { version: '17.0', instead: 'job.list_bridges names the child pipelines of one.' },
        ['parent_pipeline'],
      ),
      name: text().needing({ version: '16.9' }),
      username: usernameFilter.described('Who started it, or me'),
      yaml_errors: flag(),
      created_after: timeFilter.needing({ version: '17.11', instead: 'updated_after comes close.' }),
      created_before: timeFilter.needing({ version: '17.11', instead: 'updated_before comes close.' }),
      updated_after: timeFilter,
      updated_before: timeFilter,
      order_by: choice(['id', 'status', 'ref', 'updated_at', 'user_id']),
      sort: direction,
    },
    prepare: async ({ project_id, sha }, call) => ({ sha: sha && (await fullSha(call, project_id, sha)) }),
    list: 'pipelines',
    show: pipelineRow,
  }),
  rest({
    id: 'pipeline.get',
    everyday: true,
    kind: 'read',
    description: 'Get one pipeline as it is now: status, ref, duration and coverage.',
    keywords: 'build workflow run details status passed',
    route: `GET ${PIPELINE}`,
    params: inPipeline,
    show: pipelineDetail,
  }),
  latest,
  rest({
    id: 'pipeline.create',
    everyday: true,
    kind: 'write',
    description: 'Run a new pipeline on a branch or tag.',
    keywords: 'start trigger kick off build workflow dispatch tests',
    route: 'POST /projects/:project_id/pipeline',
    params: {
      ...inProject,
      ref: text('Branch or tag').required(),
      variables: list(object(pipelineVariable)),
      inputs: ciInputs.needing({ version: '17.10', instead: 'Use variables.' }),
    },
    reshape: suggestWait('pipeline'),
    show: pipelineView,
  }),
  rest({
    id: 'pipeline.retry',
    everyday: true,
    kind: 'write',
    description: "Run a pipeline's failed and canceled jobs again.",
    keywords: 'rerun restart build try',
    uses: ['job.retry'],
    route: `POST ${PIPELINE}/retry`,
    params: inPipeline,
    reshape(pipeline: Pipeline | undefined, input, call) {
      const status = pipeline?.status ?? '';
      if (!ENDED.includes(status)) return suggestWait('pipeline')(pipeline, input, call);
      call.note(`The status is still ${status}, so it may have had no job to retry. pipeline.create runs a new one.`);
      return pipeline;
    },
    show: pipelineView,
  }),
  rest({
    id: 'pipeline.cancel',
    everyday: true,
    kind: 'write',
    description: 'Cancel a pipeline and all its running jobs.',
    keywords: 'stop abort kill build',
    uses: ['job.cancel'],
    route: `POST ${PIPELINE}/cancel`,
    params: inPipeline,
    reshape: noteCancel,
    show: pipelineView,
  }),
  rest({
    id: 'pipeline.update_metadata',
    kind: 'write',
    description: 'Rename a pipeline.',
    keywords: 'name title',
    needs: { version: '16.6' },
    route: `PUT ${PIPELINE}/metadata`,
    params: { ...inPipeline, name: text().required() },
    show: fields('id name status web_url'),
  }),
  rest({
    id: 'pipeline.delete',
    kind: 'destructive',
    description: 'Delete a pipeline with its jobs, logs and artifacts.',
    keywords: 'old',
    uses: ['job.erase'],
    route: `DELETE ${PIPELINE}`,
    params: inPipeline,
  }),
  rest({
    id: 'pipeline.variables',
    kind: 'read',
    description: 'List the variables that one pipeline was started with.',
    keywords: 'ran run passed used',
    route: `GET ${PIPELINE}/variables`,
    params: { ...inPipeline, ...revealParam },
    list: 'variables',
    paging: 'none',
    show: fields('key variable_type value'),
  }),
];
