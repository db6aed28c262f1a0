import { ActionError } from '../../../../core/common/errors.js';
import { quote } from '../../../../core/common/text.js';
import { DAY_MS } from '../../../../core/common/time.js';
import type { PromptArgument } from './prompt.js';
import type { Given } from './report.js';

const MAX_DAYS = 3650;

const DESCRIPTIONS: Record<string, string> = {
  project_id: 'Project path, id or URL',
  group_id: 'Group path, id or URL',
  merge_request_iid: "The merge request's number",
  pipeline_id: "The pipeline's id",
  username: 'A username',
  from: 'The older branch, tag or commit',
  to: 'The newer branch, tag or commit',
  ref: 'A branch or tag',
  branch: 'A branch',
  target_branch: 'The branch that they merge into',
  milestone: "A milestone's title",
  days: 'How many days to look back',
  stale_days: 'Days without a change',
  state: 'opened, closed or all; for merge requests also merged',
};

const STATES = ['opened', 'closed', 'merged', 'all'];

export interface ReportArgument extends PromptArgument {
  readonly fallback?: string;
}

/** Reads a report's `takes`. */
export function argumentsIn(takes: string): ReportArgument[] {
  return takes.split(' ').map((word) => {
    const [name = '', fallback] = word.replace('*', '').split('=');
    const description = DESCRIPTIONS[name] + (fallback ? `; default ${fallback}` : '');
    return {
      name,
      description,
      required: word.endsWith('*'),
      fallback,
      choices: name === 'state' ? STATES : undefined,
    };
  });
}

/** The actions check all but the days, which only the prompt sees. */
export function givenOf(
  sent: Readonly<Record<string, string>>,
  declared: readonly ReportArgument[],
  now: number,
): Given {
  const given = Object.fromEntries(declared.map(({ name, fallback }) => [name, sent[name]?.trim() ?? fallback]));
  const name = 'stale_days' in given ? 'stale_days' : 'days';
  const days = given[name] ?? '1';
  if (!/^\d+$/.test(days) || Number(days) < 1 || Number(days) > MAX_DAYS)
    throw new ActionError('input', `${name} must be a whole number from 1 to ${MAX_DAYS} (got ${quote(days)}).`);
  const dayAt = (ago: number): string => new Date(now - ago * DAY_MS).toISOString().slice(0, 10);
  return { ...given, since: `${dayAt(Number(days))}T00:00:00Z`, eve: dayAt(Number(days) + 1) };
}
