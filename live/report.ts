export type Verdict = 'ok' | 'FAILED' | 'skipped';

/** A line for each flow as it ends, and the sums. */
export class Report {
  private readonly verdicts = new Map<string, Verdict>();

  add(verdict: Verdict, name: string, ...details: string[]): void {
    this.verdicts.set(name, verdict);
    const lines = details.flatMap((detail) => detail.trim().split('\n')).map((line) => `${' '.repeat(11)}${line}`);
    console.log([`${verdict.padEnd(8)} ${name}`, ...lines].join('\n'));
  }

  hasPassed(name: string): boolean {
    return this.verdicts.get(name) === 'ok';
  }

  count(verdict: Verdict): number {
    return [...this.verdicts.values()].filter((each) => each === verdict).length;
  }

  summary(): string {
    return `${this.count('ok')} passed, ${this.count('FAILED')} failed, ${this.count('skipped')} skipped`;
  }
}
