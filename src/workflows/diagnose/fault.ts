import type { Examined } from './evidence.js';

/** Where to look for the fix, and what to do there. */
export const ADVICE = {
  code: undefined,
  ci_file: 'ci_file: the CI configuration is at fault, and a retry will not help. Correct it and push.',
  runner: 'runner: the machine, its network or a service failed, not the code.',
  timeout:
    'timeout: the excerpt shows where the job was. If a retry stops there too, it hangs or needs a higher limit.',
  settings: 'settings: a permission, quota or rule in GitLab stopped the job, not the code.',
  unknown: undefined,
};

export type Fault = keyof typeof ADVICE;

/** GitLab's failure reasons are an open set, so they are told apart by their words. The first match counts. */
const BY_REASON: [RegExp, Fault][] = [
  [/^script_failure/, 'code'],
  [/^job_execution|^server_timeout/, 'timeout'],
  [/runner|^stuck|^no_updates|^(api|scheduler|data_integrity|job_router)_|prerequisites|image_pull/, 'runner'],
  [/permissions|protected|quota|blocked|disabled|restriction|rate_limit|size_exceeded|deployment|archived/, 'settings'],
  [/bridge|downstream|^reached_max|loop|missing_dependency|environment_creation|secrets_provider/, 'ci_file'],
];

const NO_SUCH_IMAGE = /manifest (?:unknown|for \S+ not found)|invalid reference format|repository does not exist/;
/** Any other verdict is the runner's own failure. 137 and 143 are kills from outside, mostly for want of memory. */
const SCRIPT_EXIT = /^$|^canceled|\bexit (?:code|status):? (?!137\b|143\b)/;

export function faultOf({ reason, cause }: Pick<Examined, 'reason' | 'cause'>): Fault {
  const stated = BY_REASON.find(([pattern]) => pattern.test(reason))?.[1] ?? 'unknown';
  if (!cause || !['code', 'runner', 'unknown'].includes(stated)) return stated;
  const { inScript, outage, verdict = '' } = cause;
  const evidence = [verdict, ...cause.lines.slice(0, 3).map(({ text }) => text)].join('\n');
  if (verdict.startsWith('execution took longer')) return 'timeout';
  if (!inScript && NO_SUCH_IMAGE.test(evidence)) return 'ci_file';
  if (!inScript && /too large/i.test(evidence)) return 'settings';
  if (outage || !SCRIPT_EXIT.test(verdict)) return 'runner';
  if (inScript) return stated;
  // A deleted branch or a bad submodule stops the checkout on any runner.
  return /(?<!Git )submodule|remote ref|not a tree/i.test(evidence) ? 'unknown' : 'runner';
}
