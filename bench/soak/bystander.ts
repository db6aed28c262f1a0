import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../src/core/common/errors.js';
import { type Client, timeOrdinaryCalls } from './client.js';
import { type Run, until } from './run.js';

export const STALL_LIMIT_MS = 250;

/** A second caller, who makes ordinary calls while the server is under strain. */
export class Bystander {
  private calls = 0;
  private readonly problems: string[] = [];

  constructor(private readonly client: Client) {}

  async during<Value>(name: string, strain: () => Promise<Value>): Promise<Value> {
    let isOver = false;
    const calling = (async (): Promise<void> => {
      for (; !isOver; this.calls++) {
        await timeOrdinaryCalls(this.client, 1).catch((error) => this.problems.push(`${name}: ${messageOf(error)}`));
        await sleep(20);
      }
    })();
    const value = await strain()
      .then((given) => this.letCall().then(() => given))
      .finally(() => (isOver = true));
    await calling;
    return value;
  }

  /** Resolves once it has been through a few more calls. */
  async letCall(): Promise<void> {
    const enough = this.calls + 3;
    await until(() => this.calls >= enough, 30_000, 20);
    if (this.calls < enough) throw new Error('The second caller got no answer in 30 s.');
  }

  checkServed(run: Run): void {
    run.none(`of the second caller's ${this.calls} calls, not served`, this.problems);
  }
}
