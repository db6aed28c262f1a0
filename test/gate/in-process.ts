// Runs the gate through its API, which spares each test a process.
import { once } from 'node:events';
import { runGate } from '../../conformance/index.js';
import { FAULTY } from './gate.js';
import { faulty } from './servers/faults.js';
import { httpServer } from './servers/wire-server.js';

export const LEGACY = '2025-11-25';
export const MODERN = '2026-07-28';

/** The rules that a quick tool cannot show. */
export const NEED_TIME = ['none-after-cancel', 'no-final-after-cancel', 'live'];

/** Options for a tool that takes no time. The short allowance only shortens the wait for stray frames. */
export const QUICK = { tools: [{ name: 'work', arguments: { step_ms: 5 } }], in_flight_ms: 50 };

export const onStdio = (fault: string, env = {}) => ({ command: [process.execPath, FAULTY, fault], env });

export const onHttp = (fault: string, revisions?: string[]) => ({
  app: (env: object) => httpServer(faulty(fault, { env, revisions }), { quietGet: fault === 'quiet-get' }),
});

export const ON = { stdio: onStdio, http: onHttp };

/** Judges the tool `work`, in one revision, unless the options say otherwise. */
export async function judge(server: object, options: object = {}) {
  const result = await runGate({
    servers: { server },
    tools: [{ name: 'work' }],
    revisions: [LEGACY],
    ...options,
  } as any);
  const rows = (status: string) => [...new Set(result.outcomes.filter((o) => o.status === status).map((o) => o.row))];
  const outcome = (row: string) => result.outcomes.find((each) => each.row === row)!;
  return { ...result, code: result.exitCode, rows, outcome };
}

export const replay = (server: object, sessions: string[], options: object = {}) =>
  judge(server, { tools: [], sessions, ...options });

const listening: any[] = [];
afterAll(() => listening.forEach((server) => server.close().closeAllConnections()));

/** Gives its origin. It is closed after the file's tests. */
export async function listen(server: any) {
  listening.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Like `test.concurrent.each`, but all cases start together: they mostly wait, and jest runs only five at once. */
export function testAll<T extends unknown[]>(title: string, cases: T[], run: (...args: T) => Promise<void>) {
  let runs: Promise<void>[] | undefined;
  test.concurrent.each(cases)(title, (...args: any[]) => {
    runs ??= cases.map((each) => run(...each));
    void Promise.allSettled(runs);
    return runs[cases.findIndex((each) => each.every((value, i) => value === args[i]))];
  });
}
