import {
  type Action,
  ActionError,
  applyView,
  type Call,
  defineAction,
  fieldsParam,
  fillPath,
  flag,
  type JsonObject,
  type Params,
  type View,
} from '../../core/action/index.js';
import type { Job } from '../../actions/entities/job.js';
import { SETTLED } from '../../actions/entities/ci-status.js';
import { paceParams, waitFor } from './waiting.js';

const waitParams = {
  ...paceParams,
  fail_on_error: flag('Whether failed or canceled is an error; by default true'),
  ...fieldsParam,
};

const UNSUCCESSFUL = ['failed', 'canceled'];

type PipelineOrJob = Pick<Job, 'status' | 'pipeline'>;

interface CiWait {
  readonly subject: 'pipeline' | 'job';
  readonly description: string;
  readonly params: Params;
  readonly show: View;
}

/** `pipeline.wait` and `job.wait`. */
export function ciWait({ subject, description, params, show }: CiWait): Action {
  return defineAction({
    id: `${subject}.wait`,
    kind: 'read',
    description,
    keywords: 'watch poll until finished complete done',
    everyday: subject === 'pipeline',
    params: { ...params, ...waitParams },
    async run(input, call) {
      const name = `${subject} #${(input as JsonObject)[`${subject}_id`] as number}`;
      const path = fillPath(`/projects/:project_id/${subject}s/:${subject}_id`, input);
      const { state, settled, facts } = await waitFor<PipelineOrJob>(
        {
          actionId: `${subject}.wait`,
          name,
          read: (gitlab) => gitlab.get<PipelineOrJob>(path),
          isSettled: (read) => SETTLED.includes(statusOf(read)),
          standing: (read) => `is still ${statusOf(read)}`,
        },
        input,
        call,
      );
      if (settled) explainEnd(`${subject}Wait: ${name}`, state, input, call);
      return {
        ...(state && { [subject]: applyView(state, show, input, call) }),
        final_status: statusOf(state),
        ...facts,
      };
    },
  });
}

function statusOf(state: PipelineOrJob | undefined): string {
  return state?.status ?? 'unknown';
}

function explainEnd(label: string, state: PipelineOrJob | undefined, input: JsonObject, call: Call): void {
  const status = statusOf(state);
  if (status === 'manual') call.suggest('It waits for a person: job.play starts a manual job.');
  if (!UNSUCCESSFUL.includes(status)) return;

  const pipelineId = input.pipeline_id ?? state?.pipeline?.id;
  const target = JSON.stringify({ project_id: input.project_id, pipeline_id: pipelineId });
  const advice =
    status === 'failed' ? `To see why, call pipeline.diagnose with ${target}.` : 'To run it again, retry it.';
  if (input.fail_on_error !== false)
    throw new ActionError('failed', `${label} finished with status "${status}". ${advice}`);
  call.suggest(advice);
}
