/** One line of `doctor`. */
export type CheckResult = readonly [verdict: 'ok' | 'warn' | 'FAIL' | 'skip', text: string];
