/**
 * A small GitLab on 127.0.0.1, for the demo, the gate and the tests. It keeps state and refuses what GitLab refuses.
 *
 *   const gitlab = await startStandIn();                      // GITLAB_URL=gitlab.url, GITLAB_TOKEN=gitlab.token
 *   gitlab.on('GET', '/projects/:id', { status: 502, html: '<h1>Bad gateway</h1>' }, { times: 1 });
 *   const poll = gitlab.hold('GET', '/projects/1/pipelines/*', { skip: 1 });
 *   await poll.arrived;  ...  await poll.aborted;             // or poll.release()
 *   gitlab.requests;                                          // [{ method, path, query, headers, body, ... }]
 *
 * Paths are written without the base path and `/api/v4`, percent-encoded as on the wire. In a pattern, `:name` is one
 * segment and `*` is anything. What exists at the start is in state.ts, and for the demo in company/; to add routes, see routes/index.ts.
 */
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from './exchange.js';
import type { Instance } from './instance.js';
import type { LoggedRequest } from './request.js';
import { Script } from './script.js';
import { seed, type State, tokens } from './state.js';

export type { Reply } from './reply.js';
export type { LoggedRequest } from './request.js';
export { type Hold, pathMatcher } from './script.js';
export type { State } from './state.js';

export interface StandInOptions {
  port?: number;
  /** Serves the instance under a sub-path, such as `/gitlab`. */
  basePath?: string;
  /** Adds the company in company/, says which routes it lacks, and reads uploads slowly enough to see the progress. */
  demo?: boolean;
}

export interface StandIn extends Pick<Script, 'on' | 'hold'> {
  url: string;
  /** The token of the user `demo`, with scope `api`. */
  token: string;
  tokens: typeof tokens;
  /** Tests may change it. It stays the same object across `reset`, as does `requests`. */
  state: State;
  requests: LoggedRequest[];
  /** Empties the log and the script, and keeps the state. Held requests are released. */
  forget(): void;
  /** Back to the start: state, files, log and script. Held requests are released. */
  reset(): void;
  close(): Promise<void>;
}

export async function startStandIn({ port = 0, basePath = '', demo = false }: StandInOptions = {}): Promise<StandIn> {
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 120_000 });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${basePath}`;

  let spool: string | undefined;
  let spooled = 0;
  const removeSpool = (): void => {
    process.off('exit', removeSpool);
    if (spool) rmSync(spool, { recursive: true, force: true });
    spool = undefined;
  };
  const newSpoolFile = (): string => {
    if (!spool) process.once('exit', removeSpool);
    spool ??= mkdtempSync(join(tmpdir(), 'gitlab-stand-in-'));
    return join(spool, String(++spooled));
  };

  // Tests and sessions start from the small seed, and so never load or build the company.
  const company = demo ? await import('./company/index.js') : undefined;
  const freshState = (): State => company?.withCompany(seed()) ?? seed();

  const script = new Script();
  const instance: Instance = { url, basePath, demo, script, state: freshState(), requests: [], newSpoolFile };
  server.on('request', (request, response) => void serve(instance, request, response));
  const forget = (): void => {
    script.clear();
    instance.requests.length = 0;
  };

  return {
    url,
    token: tokens.api,
    tokens,
    state: instance.state,
    requests: instance.requests,
    on: (...args) => script.on(...args),
    hold: (...args) => script.hold(...args),
    forget,
    reset() {
      forget();
      removeSpool();
      Object.assign(instance.state, freshState());
    },
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      script.clear();
      await closed;
      removeSpool();
    },
  };
}
