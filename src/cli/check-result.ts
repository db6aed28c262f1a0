/** One line of `doctor`. */
export type CheckResult = readonly [verdict: 'ok' | 'warn' | 'FAIL' | 'skip', text: string];

export const NOT_CHECKED: CheckResult = ['skip', 'Not checked.'];

/** How long a check waits for an answer. */
export const CHECK_LIMIT_MS = 15_000;
