import type { Progress } from './reporter.js';

const MIN_STEP = 64 * 1024;
const MAX_STEP = 1024 * 1024;
const FRAMES_PER_SERIES = 20;

/** Byte progress on multiples of a fixed step, so the frames do not depend on how the bytes were chunked. */
export class ByteSeries {
  private readonly step: number;
  private count = 0;
  private nextMark: number;

  constructor(
    private readonly progress: Progress,
    private readonly describe: (count: number) => string,
    private readonly total?: number,
  ) {
    this.step = Math.max(MIN_STEP, Math.min(MAX_STEP, Math.floor((total ?? 0) / FRAMES_PER_SERIES)));
    this.nextMark = this.step;
  }

  add(bytes: number): void {
    this.count += bytes;
    // A mark is reported once it is passed, not when it is reached: the full size belongs to the closing frame.
    for (; this.nextMark < this.count; this.nextMark += this.step) {
      this.progress.report({ progress: this.nextMark, total: this.total, message: this.describe(this.nextMark) });
    }
  }

  /** The one frame at the full size. */
  close(message: string): void {
    this.progress.report({ progress: this.count, total: this.total, message });
  }
}
