// What the workflows that read many objects have in common: their frames, their pace, and what a failed read does.
import type { Call } from '../core/action/index.js';
import { SideReads } from './side-reads.js';

/** Sends one frame at the start, one when the number of things to read is known, and one for each of them. */
export class Survey extends SideReads {
  private plan = { count: 0, noun: '' };
  private done = 0;
  private announce!: () => void;
  private readonly announced = new Promise<void>((resolve) => (this.announce = resolve));

  constructor(call: Call, opening: string) {
    super(call);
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
