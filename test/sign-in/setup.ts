// The module in OAuth mode inside the test's process, on a clock that the test can put forward.
import { NestFactory } from '@nestjs/core';
import { ActionError, Clock, GitLabMcpModule, Log, Store } from 'nestjs-gitlab-mcp';
import { SystemClock } from '../../src/adapters/clock/system-clock.js';
import { MemoryStore } from '../../src/adapters/cluster/memory-store.js';
import type { StandIn } from '../../src/stand-in/index.js';
import { post, type Sender, startCall } from '../support/by-hand.js';
import { freePort } from '../support/process.js';
import { APPLICATION } from '../support/sign-in.js';

export const [MINUTE, HOUR, DAY] = [60_000, 3600_000, 24 * 3600_000];

class ForwardClock extends SystemClock {
  ahead = 0;

  override now() {
    return Date.now() + this.ahead;
  }
}

/** Takes a turn of the event loop for each operation, as Redis would, so that races show. */
class WatchedStore extends Store {
  readonly written = new Map<string, string>();
  isDown = false;
  /** Takes no new records, and still changes those that it has. */
  isFull = false;
  onFailure?: () => void;

  constructor(private readonly inner: Store) {
    super();
  }

  async get(key) {
    await this.travel();
    return this.inner.get(key);
  }

  async set(key, value, ttlMs) {
    await this.travel();
    if (this.isFull) throw new ActionError('failed', 'The store is full.');
    this.written.set(key, value);
    return this.inner.set(key, value, ttlMs);
  }

  async compareAndSwap(key, expected, value, ttlMs) {
    await this.travel();
    if (value !== undefined) this.written.set(key, value);
    return this.inner.compareAndSwap(key, expected, value, ttlMs);
  }

  private async travel() {
    await new Promise(setImmediate);
    if (!this.isDown) return;
    this.onFailure?.();
    throw new ActionError('failed', 'The store is down.');
  }
}

export async function startBroker(gitlab: { url: string }, { providers = [], ...options }: any = {}) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const clock = new ForwardClock();
  const store = new WatchedStore(new MemoryStore(clock));
  const logged: any[] = [];
  const module = GitLabMcpModule.forRoot({
    ...APPLICATION,
    gitlabUrl: gitlab.url,
    publicUrl: `${origin}/mcp`,
    shutdownGrace: 0,
    providers: [
      { provide: Clock, useValue: clock },
      { provide: Store, useValue: store },
      { provide: Log, useValue: { write: (level, message, fields) => logged.push({ level, message, ...fields }) } },
      ...providers,
    ],
    ...options,
  });
  const app = await NestFactory.create(module, { logger: false, abortOnError: false, forceCloseConnections: true });
  await app.listen(port, '127.0.0.1');
  return { app, origin, url: `${origin}/mcp`, clock, store, logged };
}

/** One such server for the enclosing block. Each test starts a day after the last, with its limits refilled. */
export function useBroker(gitlab: { url: string }, options: () => object = () => ({})) {
  const broker = {} as Awaited<ReturnType<typeof startBroker>>;
  beforeAll(async () => void Object.assign(broker, await startBroker(gitlab, options())));
  beforeEach(() => {
    broker.clock.ahead += DAY;
    Object.assign(broker.store, { isDown: false, isFull: false, onFailure: undefined });
    broker.logged.length = 0;
  });
  afterEach(() => expect(broker.logged.filter(({ level }) => level === 'error')).toEqual([]));
  afterAll(() => broker.app.close());
  return broker;
}

export const ping = (sender: Sender, headers = {}) => post(sender, { id: 1, method: 'ping' }, headers);
export const statusOf = async (sender: Sender) => (await ping(sender)).status;

export const call = async (sender: Sender, action = 'user.current', params = {}) =>
  (await (await startCall(sender, action, params))()).result;

/** The pairs that GitLab holds good for the server's application. */
export const pairsAt = (gitlab: StandIn) =>
  gitlab.state.tokens.filter(({ application }) => application === APPLICATION.oauthClientUid);

export const exchangesAt = (gitlab: StandIn) => gitlab.requests.filter(({ path }) => path === '/oauth/token').length;
