// The three ways to read a log. Each sees every line once, and holds no more than a result can.
import { cutAt, MAX_RESULT_BYTES, sizeOf } from '../../../core/action/index.js';
import type { LogLine } from './cleaner.js';
import { numbered } from './read-log.js';

/** Leaves room for the result's other fields. */
const MAX_BYTES = MAX_RESULT_BYTES - 2000;

const lineSize = (line: LogLine): number => sizeOf(numbered(line));

interface LogSelection {
  add(line: LogLine): void;
  lines(): LogLine[];
}

/** The last `limit` lines that fit. */
export class Tail implements LogSelection {
  private recent: LogLine[] = [];

  constructor(private readonly limit: number) {}

  add(line: LogLine): void {
    if (this.recent.push(line) >= 2 * this.limit) this.recent = this.recent.slice(-this.limit);
  }

  lines(): LogLine[] {
    let bytes = 0;
    const last = this.recent.slice(-this.limit);
    return last.slice(last.findLastIndex((line) => (bytes += lineSize(line)) > MAX_BYTES) + 1);
  }
}

/** The first `limit` lines from `start` on that fit. */
export class Page implements LogSelection {
  isFull = false;

  private readonly kept: LogLine[] = [];
  private bytes = 0;

  constructor(
    private readonly start: number,
    private readonly limit: number,
  ) {}

  add(line: LogLine): void {
    if (this.isFull || line.number < this.start) return;
    this.bytes += lineSize(line);
    this.isFull = this.bytes > MAX_BYTES || this.kept.length === this.limit;
    if (!this.isFull) this.kept.push(line);
  }

  lines(): LogLine[] {
    return this.kept;
  }
}

/** A page of the lines that hold a text, in any letter case, with the lines around them. */
export class LineSearch implements LogSelection {
  matches = 0;
  /** The first match that did not fit. */
  nextMatch?: number;

  readonly wanted: string;

  private readonly page: Page;
  private before: LogLine[] = [];
  private afterLeft = 0;

  constructor(
    text: string,
    private readonly context: number,
    private readonly start: number,
    limit: number,
  ) {
    this.wanted = text.toLowerCase();
    this.page = new Page(start, limit);
  }

  add(line: LogLine): void {
    const isInView = line.text.toLowerCase().includes(this.wanted);
    if (line.number >= this.start && (isInView || line.found)) {
      this.matches++;
      const match = isInView ? line : { ...line, text: `${cutAt(line.text, 200)}… [line cut] …${line.found}` };
      for (const each of [...this.before, match]) this.page.add(each);
      if (this.page.isFull) this.nextMatch ??= line.number;
      this.before = [];
      this.afterLeft = this.context;
    } else if (this.afterLeft-- > 0) this.page.add(line);
    else if (this.before.push(line) > this.context) this.before.shift();
  }

  lines(): LogLine[] {
    return this.page.lines();
  }
}
