import { setImmediate, setTimeout } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import { Runner } from '../../core/call/runner.js';
import { Log } from '../../core/ports/log.js';

/** At shutdown, lets the running calls end while their transports are still open. */
@Injectable()
export class Drain implements BeforeApplicationShutdown {
  private draining?: Promise<void>;
  private readonly closer = new AbortController();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly runner: Runner,
    private readonly log: Log,
  ) {}

  get hasBegun(): boolean {
    return this.draining !== undefined;
  }

  /** Aborts when what has no end of its own, such as a subscription, must give its last answer. */
  get closing(): AbortSignal {
    return this.closer.signal;
  }

  beginClosing(): void {
    this.closer.abort();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.run();
  }

  /** Drains once, however often it is asked: a transport asks too, since Nest may tell it of the shutdown first. */
  run(): Promise<void> {
    return (this.draining ??= this.drain());
  }

  private async drain(): Promise<void> {
    // On stdio the only client has left, or is ending the server itself.
    const { drainDelay = 0, shutdownGrace = 0 } = this.config.transport === 'http' ? this.config : {};
    if (this.config.transport === 'http') this.log.write('info', 'draining');
    if (drainDelay > 0) await setTimeout(drainDelay);
    this.beginClosing();
    await this.runner.drain(shutdownGrace);
    // The last results are still on their way through the SDK.
    await setImmediate();
  }
}
