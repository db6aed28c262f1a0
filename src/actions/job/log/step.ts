import { cutAt } from '../../../core/action/index.js';
import type { LogLine } from './cleaner.js';
import { OutageWatch } from './outage.js';
import { kindOf, type LineRole, shapeOf, signalOf } from './signals.js';

interface Seen extends LogLine {
  readonly role: LineRole;
  readonly score: number;
  /** Shared by the lines of its kind. */
  readonly kind: { count: number };
}

/** A line that may state the cause, with its neighbours. */
interface Suspect {
  readonly line: Seen;
  /** Nearest first. */
  readonly before: Seen[];
  readonly after: Seen[];
  /** Its place among the step's lines, or that of its last repeat if it is rare. */
  index: number;
  /** Whether the last test named before it had failed. */
  readonly underFailure: boolean;
  /** Whether that test had passed, or only begun. */
  readonly afterPass: boolean;
  readonly isFirstOfKind: boolean;
  /** Whether a tool gave up right after it. */
  beforeExit: boolean;
}

export interface Ranked {
  readonly line: LogLine;
  readonly value: number;
  /** It states a fault itself, and is not only near one. */
  readonly isSuspect: boolean;
}

/** Both ends of a long line are kept: a wrapped error has its cause last. */
const LINE_LENGTH = { start: 300, end: 140 };
/** A long command line beside the cause must not take the room of several others. */
const NEIGHBOUR_LENGTH = { start: 140, end: 80 };
const AFTER = 8;
const TAIL = 12;
const KEPT_SUSPECTS = 100;
const SHOWN_SUSPECTS = 12;
/** How many lines below a test's name its output may be. */
const TEST_REACH = 200;
const MAX_KINDS = 5000;

/** A failure is unusual: a line of a kind that the step prints all the time says little. */
const isRoutine = ({ kind }: Seen): boolean => kind.count > 15;

/** The output of one command, or of one of the runner's own phases. It holds a bounded number of lines. */
export class LogStep {
  length = 0;
  readonly watch = new OutageWatch();

  private readonly recent: Seen[] = [];
  private readonly unusual: Seen[] = [];
  private readonly kinds = new Map<string, { count: number }>();
  private suspects = new Map<string, Suspect>();
  private collecting: Suspect[] = [];
  private failedAt = -Infinity;
  private passedAt = -Infinity;
  private hasFailedTest = false;

  constructor(
    readonly phase: string,
    readonly command?: LogLine,
  ) {}

  add({ number, phase, text: start, end }: LogLine): void {
    const text = bothEnds((end ? `${start} ${end}` : start).trim(), LINE_LENGTH);
    const { role, score } = signalOf(text);
    this.watch.add({ number, phase, text }, role);
    if (role === 'exit' || role === 'relay') for (const suspect of this.collecting) suspect.beforeExit = true;
    if (role === 'boilerplate' || role === 'exit') return;
    // Some tools label every line of one long message as an error. Its first lines are the ones that count.
    const previous = this.recent.at(-1);
    const continues = role === 'text' && score < 9 && previous?.score && previous.text.startsWith(text.slice(0, 8));
    const faded = continues ? Math.min(score, Math.max(3, previous.score * 0.9)) : score;
    const line: Seen = { number, phase, text, role, score: faded, kind: this.tally(text) };
    this.length++;
    if (this.collecting.length > 0) this.collecting = this.collecting.filter(({ after }) => after.push(line) < AFTER);
    if (role === 'pass') {
      this.failedAt = -Infinity;
      this.passedAt = this.length;
    }
    if (score > 0) this.suspect(line);
    if (role === 'fail') {
      this.failedAt = this.length;
      this.hasFailedTest = true;
    }
    if (this.recent.push(line) > TAIL) this.recent.shift();
    if (!isRoutine(line) && role !== 'frame' && role !== 'pass' && this.unusual.push(line) > 400) this.unusual.shift();
  }

  /** The lines worth showing, best first: suspects, their neighbours, and the last words of the step. */
  ranked(): Ranked[] {
    const suspects = this.bestSuspects().slice(0, SHOWN_SUSPECTS);
    const best = Math.max(6, suspects[0]?.value ?? 0);
    const ranked: Ranked[] = [];
    const offer = (lines: Seen[], value: number, decay: number): void =>
      lines.forEach((line, distance) =>
        ranked.push({
          line: { ...line, text: bothEnds(line.text, NEIGHBOUR_LENGTH) },
          value: value - decay * distance,
          isSuspect: false,
        }),
      );

    for (const [place, { suspect, value: own }] of suspects.entries()) {
      const value = own - 0.25 * place;
      ranked.push({ line: suspect.line, value, isSuspect: true });
      // A line that ends in a colon says nothing without the next.
      offer(related(suspect.line, suspect.after), suspect.line.text.endsWith(':') ? value : value - 1, 0.8);
      offer(related(suspect.line, suspect.before), value - 2, 1.2);
    }
    const lastWords = this.unusual
      .filter((line) => !isRoutine(line))
      .slice(-TAIL)
      .reverse();
    // Where nothing stands out, the end of the output is the best evidence.
    offer(lastWords, best - 2, best > 8 ? 1.2 : 0.1);
    if (best <= 6) offer(this.lastLines().slice(0, 3), 3.5, 0.1);
    return ranked.filter(({ value }) => value >= best * 0.45).sort((a, b) => b.value - a.value);
  }

  /** Last line first. */
  lastLines(): Seen[] {
    return this.recent.toReversed();
  }

  private tally(text: string): { count: number } {
    const key = kindOf(text);
    let kind = this.kinds.get(key);
    if (!kind) {
      if (this.kinds.size >= MAX_KINDS) this.kinds.clear();
      this.kinds.set(key, (kind = { count: 0 }));
    }
    kind.count++;
    return kind;
  }

  private suspect(line: Seen): void {
    const shape = shapeOf(line.text);
    const underFailure = this.length - this.failedAt <= TEST_REACH;
    const known = this.suspects.get(shape);
    if (known) {
      // A tool that sums up says its error again.
      if (!isRoutine(line)) known.index = this.length;
      // The first of its kind stands for all, unless a later one belongs to a failed test.
      if (known.underFailure || !underFailure) return;
    } else if (this.suspects.size >= 4 * KEPT_SUSPECTS) this.forgetWeakSuspects();
    const before = this.recent.slice(-3).reverse();
    const suspect = {
      line,
      before,
      after: [],
      index: this.length,
      underFailure,
      afterPass: this.length - this.passedAt <= TEST_REACH,
      isFirstOfKind: line.kind.count === 1,
      beforeExit: false,
    };
    this.suspects.set(shape, suspect);
    this.collecting.push(suspect);
  }

  private forgetWeakSuspects(): void {
    const kept = new Set(this.bestSuspects().map(({ suspect }, place) => place < KEPT_SUSPECTS && suspect));
    this.suspects = new Map([...this.suspects].filter(([, each]) => kept.has(each) || this.collecting.includes(each)));
  }

  private bestSuspects(): { suspect: Suspect; value: number }[] {
    return [...this.suspects.values()]
      .map((suspect) => ({ suspect, value: this.valueOf(suspect) }))
      .sort((a, b) => b.value - a.value);
  }

  private valueOf({ line, before, after, index, underFailure, afterPass, isFirstOfKind, beforeExit }: Suspect): number {
    // A tool sums up at its end; but of a long row of errors or failed tests, the first is the place to start.
    const leadsRow = isFirstOfKind && isRoutine(line) && (line.score >= 9 || line.role === 'fail');
    const placeBonus = leadsRow || this.length - index < 40 ? 1.5 : 0;
    if (line.role === 'fail') return line.score + placeBonus;
    const nextTest = after.find(({ role }) => role === 'pass' || role === 'fail')?.role;
    if (underFailure || beforeExit || nextTest === 'fail') return line.score + 2 + placeBonus;
    // Passing tests print errors too: between passes, through a logger, or again and again.
    if (/^console\.\w+$/.test(before[0]?.text ?? '')) return line.score * 0.4;
    // Where a test has failed, what a passing one says is beside the point.
    if (this.hasFailedTest && afterPass && index < this.passedAt) return line.score * (isRoutine(line) ? 0.3 : 0.6);
    if (nextTest === 'pass') return (line.score + placeBonus) * (isRoutine(line) ? 0.3 : 0.85);
    return (line.score + placeBonus) * (isRoutine(line) ? 0.8 : 1);
  }
}

function bothEnds(text: string, { start, end }: { start: number; end: number }): string {
  if (text.length <= start + end) return text;
  return `${cutAt(text, start)} … ${text.slice(cutAt(text, text.length - end).length)}`;
}

/** The neighbours that belong to the same message, with one frame of a stack trace. */
function related(line: Seen, neighbours: Seen[]): Seen[] {
  const end = neighbours.findIndex(({ role }) => role === 'pass' || role === 'warning');
  const lines = end < 0 ? neighbours : neighbours.slice(0, end);
  const ownFrame = lines.find(({ role, text }) => role === 'frame' && !/node_modules|node:|site-packages/.test(text));
  return lines.filter((each) => (each.role === 'frame' ? each === ownFrame : !isNoiseBeside(line, each)));
}

/** Among many failures of one kind the details are routine too, so those stay. */
function isNoiseBeside(line: Seen, neighbour: Seen): boolean {
  return isRoutine(neighbour) && neighbour.kind.count > 4 * line.kind.count;
}
