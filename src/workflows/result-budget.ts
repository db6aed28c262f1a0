import { type Call, cutAt, estimateTokens, MAX_RESULT_BYTES } from '../core/action/index.js';

/** The room left in a result: in tokens for the caller, and in bytes so that the runner never has to cut it. */
export class ResultBudget {
  constructor(
    private tokens: number,
    private bytes = MAX_RESULT_BYTES,
    private readonly whole?: ResultBudget,
  ) {}

  /** A part of what is left. What is spent from the part is spent from the whole. */
  share(fraction: number): ResultBudget {
    return new ResultBudget(this.tokens * fraction, this.bytes * fraction, this);
  }

  /** A part of what is left, kept for later. */
  reserve(fraction: number): ResultBudget {
    const part = new ResultBudget(this.tokens * fraction, this.bytes * fraction);
    this.spend(part.tokens, part.bytes);
    return part;
  }

  /** Spends room on a value if it fits, or if `anyway`. */
  take(value: unknown, anyway = false): boolean {
    const json = JSON.stringify(value);
    // A string will be joined to others as a line, so one of its two quotes is counted in place of the line break.
    const [tokens, bytes] = [estimateTokens(typeof value === 'string' ? json.slice(1) : json), Buffer.byteLength(json)];
    if (!anyway && (tokens > this.tokens || bytes > this.bytes)) return false;
    this.spend(tokens, bytes);
    return true;
  }

  /** As much of a text's start as fits. */
  takeText(text: string): string {
    let kept = cutAt(text, Math.max(0, Math.floor(this.bytes)));
    while (kept && !this.take(kept)) kept = cutAt(kept, Math.floor(kept.length * 0.8));
    return kept;
  }

  /** The names that fit, and then how many more there are. `unnamed` counts further ones, or is `NaN` for some. */
  takeNames(names: readonly string[], unnamed = 0): string[] {
    const end = names.findIndex((name) => !this.take([name]));
    const fitting = end < 0 ? [...names] : names.slice(0, end);
    const more = names.length - fitting.length + unnamed;
    return more === 0 ? fitting : [...fitting, Number.isNaN(more) ? 'and more' : `and ${more} more`];
  }

  spend(tokens: number, bytes: number): void {
    this.tokens -= tokens;
    this.bytes -= bytes;
    this.whole?.spend(tokens, bytes);
  }
}

/** As much of a description as fits. If that is not all, a warning names the action that has the rest. */
export function fittedDescription(call: Call, whole: string, budget: ResultBudget, getter: string): string {
  const kept = budget.takeText(whole);
  if (kept.length < whole.length)
    call.note(`The description is cut after ${kept.length} of ${whole.length} characters. ${getter} has it all.`);
  return kept;
}
