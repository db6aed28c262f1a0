// What the workflows that read many objects have in common: their frames, their pace, and what a failed read does.
import { type Call, shorten } from '../core/action/index.js';
import { SideReads } from './side-reads.js';

/** Sends one frame at the start, one when the number of things to read is known, and one for each of them. */
export class Survey extends SideReads {
  private plan = { count: 0, noun: '' };
  private done = 0;
  private announce!: () => void;
  private readonly announced = new Promise<void>((resolve) => (this.announce = resolve));

  constructor(call: Call, opening: string) {
    // Clients give up after a while, so it answers by then with what it has read.
    super(call, call.clock.now() + call.settings.waitTimeout);
    call.progress.report({ progress: 1, message: opening });
  }

  /** Call it once. Work may start earlier, but is counted only from here on. */
  expect(count: number, noun: string): void {
    this.plan = { count, noun };
    this.report();
    this.announce();
  }

  async counted<Value>(work: Promise<Value>): Promise<Value> {
    const [value] = await Promise.all([work, this.announced]);
    this.done++;
    this.report();
    return value;
  }

  private report(): void {
    const { count, noun } = this.plan;
    const message = `Read ${this.done} of ${count} ${noun}`;
    this.call.progress.report({ progress: 2 + this.done, total: 2 + count, message });
  }
}

export interface FirstRows<Row> {
  readonly rows: Row[];
  /** More follow. */
  readonly isCut: boolean;
}

/** Reads no page after the one that shows whether more follow. The list ends at the first row that is not `wanted`. */
export async function firstRows<Row>(
  list: AsyncIterable<Row>,
  limit: number,
  wanted: (row: Row) => boolean = () => true,
): Promise<FirstRows<Row>> {
  const rows: Row[] = [];
  for await (const row of list) {
    if (!wanted(row)) break;
    if (rows.length === limit) return { rows, isCut: true };
    rows.push(row);
  }
  return { rows, isCut: false };
}

/** Unlike `firstRows`, it reads no page to learn whether more follow. */
export async function take<Row>(list: AsyncIterable<Row>, limit: number): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of list) if (rows.push(row) === limit) break;
  return rows;
}

/** People's text, so that it cannot pass for further rows of a result. */
export function oneLine(text: string | null | undefined, length: number): string {
  return shorten((text ?? '').replace(/\s+/g, ' ').trim(), length);
}

/** The day, in UTC, as `YYYY-MM-DD`. */
export function dayOf(time: string | number | null | undefined): string | undefined {
  return new Date(time ?? NaN).toJSON()?.slice(0, 10);
}
