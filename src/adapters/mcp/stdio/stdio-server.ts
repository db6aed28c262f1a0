import { setTimeout as delay } from 'node:timers/promises';
import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Config } from '../../../config/options.js';
import { CONFIG } from '../../../config/tokens.js';
import type { Caller } from '../../../core/common/caller.js';
import { Drain } from '../drain.js';
import { type Connection, GitLabMcpServer } from '../gitlab-mcp-server.js';
import { Budget } from '../load/budget.js';
import { LineTransport } from './line-transport.js';

/** The server must not outlive its client, yet a script that pipes in a quick call should get its answer. */
const LAST_REPLIES_LIMIT_MS = 700;

/** Serves the client that started this process. */
@Injectable()
export class StdioServer implements OnModuleDestroy {
  private readonly transport: LineTransport;
  private connection?: Connection;

  constructor(
    @Inject(CONFIG) config: Config,
    private readonly server: GitLabMcpServer,
    private readonly drain: Drain,
    budget: Budget,
  ) {
    this.transport = new LineTransport(process.stdin, process.stdout, config.stdioMaxLineBytes, budget);
  }

  /** Resolves when the client has left, or the process is told to end. */
  async serve(caller: Caller): Promise<void> {
    this.connection = this.server.connect(this.transport, caller);
    await new Promise((stop) => {
      process.stdin.once('end', stop).once('error', stop);
      process.stdout.on('error', stop);
      // Not `once`: the login's lock library ends the process on a signal that nobody else listens to.
      process.on('SIGTERM', stop).on('SIGINT', stop);
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.drain.beginClosing();
    await Promise.race([this.transport.allAnswered(), delay(LAST_REPLIES_LIMIT_MS)]);
    await this.connection?.close();
  }
}
