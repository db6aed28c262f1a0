import { shorten } from '../../../core/action/index.js';
import type { LogLine } from './cleaner.js';
import { shapeOf } from './signals.js';
import { type Ranked, LogStep } from './step.js';

export interface Cause {
  /** The lines that show it, best first, so that any budget can take a prefix. */
  readonly lines: readonly LogLine[];
  /** Equal for logs that fail alike. */
  readonly signature: string;
  /** It failed in the project's script, not in the runner's work before or after. */
  readonly inScript: boolean;
  /** The line that shows a failure of the machine, the network or a service, where that ended the command. */
  readonly outage?: LogLine;
  /** The runner's closing words, such as `exit code 1`. */
  readonly verdict?: string;
  /** The runner stopped recording, so the end is missing. */
  readonly isCutShort: boolean;
}

/** What runs although the job has failed, and so cannot be why. */
const AFTERMATH = /^(after_script|cleanup_file_variables|\w+_on_failure)$/;
const SCRIPT = /^(step_\w+|build_script|)$/;
const VERDICT = /^ERROR: Job failed(?: \(system failure\))?: /;
const LIMIT = /^Job's log exceeded limit of|^Job execution will continue but/;
/** A command that only passes on an earlier one's result, as in `exit $STATUS`. */
const RELAY = /^\$ (?:exit|test|\[\[?|if|false|wait)(?: |$)/;
const EARLIER_STEPS = 4;

/** Reads a failed job's log once, line by line. A script stops at the command that fails, so it looks there. */
export class CauseFinder {
  private step = new LogStep('');
  private readonly earlier: LogStep[] = [];
  private verdict?: LogLine;
  private isCutShort = false;

  add(line: LogLine): void {
    const { text, phase } = line;
    if (!text) return;
    if (VERDICT.test(text)) this.verdict = line;
    else if (LIMIT.test(text)) this.isCutShort = true;
    else if (AFTERMATH.test(phase)) return;
    else if (text.startsWith('$ ')) this.begin(new LogStep(phase, { ...line, text: shorten(text, 160) }));
    else {
      if (phase !== this.step.phase) this.begin(new LogStep(phase));
      this.step.add(line);
    }
  }

  cause(): Cause {
    const { step, isCutShort } = this;
    const verdict = this.verdict && shorten(this.verdict.text.replace(VERDICT, ''), 300);
    const ranked = this.evidence(verdict ?? '');
    const outage = this.outage();
    const lines = [step.command ?? [], outage ?? [], ranked.map(({ line }) => line)].flat();
    const suspects = ranked.filter(({ isSuspect, value }) => isSuspect && value >= (ranked[0]?.value ?? 0) - 4);
    const telling = suspects.length > 0 ? suspects.map(({ line }) => line) : lines.slice(0, 4);
    return {
      lines: lines.filter(
        (line, place) => lines.findIndex(({ text, number }) => text === line.text || number === line.number) === place,
      ),
      signature: [verdict ?? '', ...telling.map(({ text }) => text)].map(shapeOf).sort().join('\n'),
      inScript: SCRIPT.test(step.phase),
      outage,
      verdict,
      isCutShort,
    };
  }

  private begin(step: LogStep): void {
    const { earlier } = this;
    if (step.phase !== this.step.phase) earlier.length = 0;
    else if (this.step.length > 0 && earlier.push(this.step) > EARLIER_STEPS) earlier.shift();
    this.step = step;
  }

  private outage(): LogLine | undefined {
    const failed =
      RELAY.test(this.step.command?.text ?? '') && this.step.length === 0 ? this.earlier.at(-1) : this.step;
    return failed?.watch.outage();
  }

  private evidence(verdict: string): Ranked[] {
    const { step } = this;
    // A job that was stopped from outside printed no error: what matters is where it was.
    if (/^execution took longer|^canceled/.test(verdict))
      return step.lastLines().map((line) => ({ line, value: 0, isSuspect: false }));
    const own = step.ranked();
    if (!RELAY.test(step.command?.text ?? '') && step.length > 0) return own;
    const relayed = this.earlier.toReversed().flatMap((each, age) => {
      const isRelevant = age === 0 || RELAY.test(step.command?.text ?? '');
      const lines = isRelevant ? each.ranked() : [];
      // A command that failed without a word is its own evidence, unless the one before plainly went wrong.
      return lines.some(({ value }) => value >= 7) ? lines.map((one) => ({ ...one, value: one.value - age })) : [];
    });
    return [...own.slice(0, 3), ...relayed.sort((a, b) => b.value - a.value), ...own.slice(3)];
  }
}
