import { type Action, defineAction } from '../../core/action.js';
import type { Call } from '../../core/call.js';
import { ActionError } from '../../core/errors.js';
import { fillPath } from '../../core/gitlab/path.js';
import type { Params } from '../../core/input/param.js';
import { bounded, flag } from '../../core/input/params.js';
import { type JsonObject, numberAt, textAt } from '../../core/json.js';
import { poll } from '../../core/progress/poll.js';
import { shown } from '../../core/rest.js';
import { fieldsParam, type View } from '../../core/result/view.js';
import { formatDuration } from '../../core/text.js';

const waitParams = {
  interval_seconds: bounded('Between polls; by default 2, easing to 10', 1, 60),
  timeout_seconds: bounded('Then it answers timed_out; by default 50, since many clients give up at 60', 1, 3600),
  fail_on_error: flag('Whether failed or canceled is an error; by default true'),
  ...fieldsParam,
};

/** Any other status is waited on, unknown ones too. */
const SETTLED = ['success', 'failed', 'canceled', 'skipped', 'manual'];
const UNSUCCESSFUL = ['failed', 'canceled'];

const FIRST_INTERVAL_MS = 2000;
const LAST_INTERVAL_MS = 10_000;
const EASING = 1.25;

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
    params: { ...params, ...waitParams },
    async run(input, call) {
      const name = `${subject} #${numberAt(input, `${subject}_id`)}`;
      const path = fillPath(`/projects/:project_id/${subject}s/:${subject}_id`, input);
      const { state, settled, attempts, elapsedMs, failure } = await poll(call, {
        timeoutMs: input.timeout_seconds ? input.timeout_seconds * 1000 : call.settings.waitTimeout,
        delayBefore: (attempt) => (attempt === 1 ? 0 : intervalMs(attempt, input.interval_seconds)),
        message: (attempt) => `Polling ${name} (attempt ${attempt}, status check)...`,
        read: (gitlab) => gitlab.get(path),
        isSettled: (read) => SETTLED.includes(statusOf(read)),
      });
      if (!state && failure) throw failure;

      const status = statusOf(state);
      if (settled) explainEnd(`${subject}Wait: ${name}`, state, input, call);
      else
        call.suggest(
          `${name} is ${state ? `still ${status}` : 'unread, as GitLab did not answer'}. Call ${subject}.wait again to keep waiting.`,
        );
      if (failure) call.note(`The last poll failed: ${failure.message}`);
      return {
        ...(state && { [subject]: shown(state, show, input, call) }),
        final_status: status,
        poll_count: attempts,
        waited_for: formatDuration(elapsedMs),
        timed_out: !settled,
      };
    },
  });
}

function intervalMs(attempt: number, seconds: number | undefined): number {
  return seconds ? seconds * 1000 : Math.min(LAST_INTERVAL_MS, Math.round(FIRST_INTERVAL_MS * EASING ** (attempt - 2)));
}

function statusOf(state: JsonObject | undefined): string {
  return textAt(state, 'status') ?? 'unknown';
}

function explainEnd(label: string, state: JsonObject | undefined, input: JsonObject, call: Call): void {
  const status = statusOf(state);
  if (status === 'manual') call.suggest('It waits for a person: job.play starts a manual job.');
  if (!UNSUCCESSFUL.includes(status)) return;

  const pipelineId = input.pipeline_id ?? numberAt(state, 'pipeline.id');
  const target = JSON.stringify({ project_id: input.project_id, pipeline_id: pipelineId });
  const advice =
    status === 'failed' ? `To see why, call pipeline.diagnose with ${target}.` : 'To run it again, retry it.';
  if (input.fail_on_error !== false)
    throw new ActionError('failed', `${label} finished with status "${status}". ${advice}`);
  call.suggest(advice);
}
