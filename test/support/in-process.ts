// The module inside the test's own process, for tests that must control time.
import { NestFactory } from '@nestjs/core';
import { Clock, GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { HttpGitLab } from '../../src/adapters/gitlab/http-gitlab.js';
import { SystemClock } from '../../src/adapters/clock/system-clock.js';
import { GitLab } from '../../src/core/ports/gitlab.js';
import { inMemoryWire } from './embedded.js';
import { connect, type Setup } from './server.js';

/** Time passes only when a test says so. */
export class ManualClock extends Clock {
  time = Date.now();
  private timers = new Set<{ due: number; callback: () => void }>();

  now() {
    return this.time;
  }

  after(ms: number, callback: () => void) {
    const timer = { due: this.time + ms, callback };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  /** The timers that are due within a quarter of an hour, which leaves out the action timeout. */
  get pauses() {
    return [...this.timers].filter(({ due }) => due - this.time <= 15 * 60_000).length;
  }

  /** Jumps to the next timer and fires it. */
  tick() {
    const [next] = [...this.timers].sort((a, b) => a.due - b.due);
    this.timers.delete(next);
    this.time = next.due;
    next.callback();
  }
}

/** The module on a manual clock. `close` is for after its application has closed. */
export function timedModule(gitlab: { url: string }, options: any = {}) {
  const clock = new ManualClock();
  // Its timers are real, but a back-off after a 429 ends when the manual clock has jumped past it.
  const start = clock.now();
  const jumping = Object.assign(new SystemClock(), { now: () => Date.now() + clock.now() - start });
  const port = new HttpGitLab({ gitlabUrl: gitlab.url }, jumping);
  let requesting = 0;
  const counted = {
    request: (request, access) => (requesting++, port.request(request, access).finally(() => requesting--)),
    open: (request, access) => port.open(request, access),
  };
  const providers = [
    { provide: Clock, useValue: clock },
    { provide: GitLab, useValue: counted },
  ];
  const module = GitLabMcpModule.forRoot({
    gitlabUrl: gitlab.url,
    logLevel: 'error',
    shutdownGrace: 0,
    providers,
    ...options,
  });
  return {
    module,
    clock,
    close: () => port.close(),
    /** Lets time jump ahead whenever the server has nothing to wait for but a timer, until `call` settles. */
    async fastForward<Value>(call: Promise<Value>): Promise<Value> {
      let settled = false;
      const stop = () => (settled = true);
      call.then(stop, stop);
      for (;;) {
        await new Promise(setImmediate);
        if (settled) return call;
        if (requesting === 0 && clock.pauses > 0) clock.tick();
      }
    },
  };
}

export async function startInProcess(gitlab: { url: string; token: string }, options: any = {}, setup: Setup = {}) {
  const { module, ...timed } = timedModule(gitlab, options);
  const app = await NestFactory.createApplicationContext(module, { logger: false });
  const connection = await connect(inMemoryWire(app, gitlab.token), setup);

  return {
    ...connection,
    ...timed,
    app,
    async close() {
      await connection.client.close();
      await app.close();
      timed.close();
    },
  };
}

/** One such server for the enclosing block. */
export function useInProcess(gitlab: { url: string; token: string }) {
  const server = {} as Awaited<ReturnType<typeof startInProcess>>;
  beforeAll(async () => void Object.assign(server, await startInProcess(gitlab)));
  afterAll(() => server.close());
  return server;
}
