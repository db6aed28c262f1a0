import type { Examined } from './evidence.js';

/** Where to look for the fix, and what to do there. */
export const ADVICE = {
  code: undefined,
  ci_file: 'ci_file: the CI configuration is at fault, and a retry will not help. Correct it and push.',
  runner: 'runner: the machine or its network failed, not the code. job.retry may be enough.',
  timeout: 'timeout: the job hung or needs a higher limit. The excerpt shows where it was.',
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
/** A script fails through no fault of its own when the machine does. */
const MACHINE =
  /no space left on device|cannot connect to the docker daemon|temporary failure in name resolution|\bEAI_AGAIN\b|TLS handshake timeout|toomanyrequests|OOMKilled/i;

export function faultOf({ reason, cause }: Examined): Fault {
  const stated = BY_REASON.find(([pattern]) => pattern.test(reason))?.[1] ?? 'unknown';
  if (!cause || !['code', 'runner', 'unknown'].includes(stated)) return stated;
  const { inScript, verdict = '' } = cause;
  const evidence = [verdict, ...cause.lines.slice(0, 3).map(({ text }) => text)].join('\n');
  if (verdict.startsWith('execution took longer')) return 'timeout';
  if (!inScript && NO_SUCH_IMAGE.test(evidence)) return 'ci_file';
  if (!inScript && /too large/i.test(evidence)) return 'settings';
  // A deleted branch or a bad submodule stops the checkout on any runner.
  if (!inScript && /submodule|remote ref|not a tree/i.test(evidence)) return 'unknown';
  // 137 is a kill from outside, mostly for want of memory.
  return !inScript || MACHINE.test(evidence) || verdict.endsWith('exit code 137') ? 'runner' : stated;
}
