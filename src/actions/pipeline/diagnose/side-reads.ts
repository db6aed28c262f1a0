import pLimit from 'p-limit';
import type { Call } from '../../../core/call.js';
import { ActionError } from '../../../core/errors.js';
import { shorten } from '../../../core/text.js';

const AT_ONCE = 6;
const MAX_NOTED = 4;

/** The reads that a diagnosis can do without. They run side by side; one that fails leaves a note, not an error. */
export class SideReads {
  private readonly limit = pLimit(AT_ONCE);
  private readonly missed: string[] = [];

  constructor(private readonly call: Call) {}

  async attempt<Value>(what: string, read: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await this.limit(() => {
        this.call.signal.throwIfAborted();
        return read();
      });
    } catch (error) {
      if (this.call.signal.aborted || !(error instanceof ActionError)) throw error;
      this.missed.push(`Could not read ${what}: ${shorten(error.message, 160)}`);
      return undefined;
    }
  }

  noteMissed(): void {
    for (const note of this.missed.sort().slice(0, MAX_NOTED)) this.call.note(note);
    if (this.missed.length > MAX_NOTED) this.call.note(`${this.missed.length - MAX_NOTED} more reads failed.`);
  }
}
