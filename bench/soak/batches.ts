// Many full batches at once: whole, cancelled, throttled and failing. GitLab's ledger must agree with each report.
import type { JsonObject } from '../../src/core/common/json.js';
import type { LoggedRequest, Reply } from '../../src/stand-in/index.js';
import { times } from '../inputs.js';
import { type Client, connectAll, type Result } from './client.js';
import { withShortKeepAlive } from './leftovers.js';
import { never, type Run } from './run.js';
import { addCallers } from './server.js';
import { underStrain } from './strain.js';

const BATCHES = 27;
const ITEMS = 500;
const ISSUES = ITEMS / 2;
const ITEMS_AT_ONCE = 16;
/** GitLab takes this many of a batch's requests before it stalls or throttles. */
const TAKEN_FIRST = 100;

/** One batch, on a project of its own. */
interface Batch {
  readonly kind: Kind;
  readonly token: string;
  /** By issue, the methods of the requests that GitLab carried out. */
  readonly ledger: Map<number, string[]>;
  carriedOut: number;
  /** The requests that it refused or never answered. */
  readonly turnedAway: LoggedRequest[];
  throttledAt?: number;
  cancel?: () => void;
  result?: Result;
  lastProgress?: number;
}

interface Kind {
  readonly params: JsonObject;
  /** GitLab's answer in place of carrying the request out. */
  readonly turnAway?: (batch: Batch, iid: number) => Reply | Promise<Reply> | undefined;
  readonly isRight: (batch: Batch) => boolean;
}

const COMMENT = { action: 'issue.note_create', body: 'Stale.' };
const commentAndClose = (iidOf: (index: number) => number): JsonObject => ({
  action: 'issue.update',
  params: { state_event: 'close' },
  each: times(ISSUES, (index) => [COMMENT, {}].map((item) => ({ ...item, issue_iid: iidOf(index) }))).flat(),
});
const CLOSING = commentAndClose((index) => index + 1);
const onEachIssue = (action: string, params: JsonObject): JsonObject => ({
  action,
  params,
  each: times(ITEMS, (index) => ({ issue_iid: index + 1 })),
});

const tooMany = (seconds: number): Reply => ({ status: 429, headers: { 'retry-after': `${seconds}` }, json: {} });
const reports = ({ result }: Batch, succeeded: number, failed = 0): boolean =>
  [succeeded, failed, ITEMS - succeeded - failed].join() ===
  [result?.data.succeeded, result?.data.failed, result?.data.not_tried].join();

const KINDS: Record<string, Kind> = {
  whole: { params: CLOSING, isRight: (batch) => reports(batch, ITEMS) },
  'on one issue': { params: commentAndClose(() => 1), isRight: (batch) => reports(batch, ITEMS) },
  'with 15 MB of copies': {
    params: onEachIssue('issue.note_create', { body: 'A long remark. '.repeat(2000) }),
    isRight: (batch) => reports(batch, ITEMS),
  },
  'of reads past 1 MiB': {
    params: onEachIssue('issue.get', {}),
    isRight: ({ carriedOut, result }) => carriedOut < ITEMS / 2 && result?.data.not_tried === ITEMS - carriedOut,
  },
  'with every tenth issue locked': {
    params: CLOSING,
    turnAway: (_batch, iid) => (iid % 10 === 0 ? { status: 403, json: { message: '403 Forbidden' } } : undefined),
    isRight: (batch) => reports(batch, ITEMS * 0.9, ISSUES / 10),
  },
  'throttled for a second': {
    params: CLOSING,
    turnAway(batch) {
      if (batch.carriedOut < TAKEN_FIRST) return undefined;
      batch.throttledAt ??= Date.now();
      return Date.now() < batch.throttledAt + 900 ? tooMany(1) : undefined;
    },
    isRight: (batch) => reports(batch, ITEMS) && batch.turnedAway.length <= ITEMS_AT_ONCE,
  },
  'throttled for an hour': {
    params: CLOSING,
    turnAway: ({ carriedOut }) => (carriedOut < TAKEN_FIRST ? undefined : tooMany(3600)),
    isRight: ({ result, turnedAway }) =>
      Number(result?.data.not_tried) >= ITEMS - TAKEN_FIRST - ITEMS_AT_ONCE && turnedAway.length <= ITEMS_AT_ONCE,
  },
  'cancelled while GitLab stalls': {
    params: CLOSING,
    turnAway({ carriedOut, turnedAway, cancel }) {
      if (carriedOut < TAKEN_FIRST) return undefined;
      if (turnedAway.length === ITEMS_AT_ONCE - 1) cancel?.();
      return never();
    },
    isRight: ({ result, turnedAway }) =>
      !result && turnedAway.length === ITEMS_AT_ONCE && turnedAway.every(({ aborted }) => aborted),
  },
  'cancelled while throttled': {
    params: CLOSING,
    turnAway({ carriedOut, turnedAway, cancel }) {
      if (carriedOut < TAKEN_FIRST) return undefined;
      // By then the server is sitting out the minute.
      if (turnedAway.length === 0) setTimeout(() => cancel?.(), 500);
      return tooMany(60);
    },
    isRight: ({ result, turnedAway }) => !result && turnedAway.length <= ITEMS_AT_ONCE,
  },
};

const DESCRIPTION = 'A long description. '.repeat(500);

export function batches(run: Run): Promise<void> {
  return underStrain(run, {}, async ({ gitlab }, wire) => {
    const kinds = Object.entries(KINDS);
    // A throttled caller is held back for a minute, so the rehearsal has callers of its own.
    const tokens = addCallers(gitlab, 2 * BATCHES);
    const clients = await connectAll(wire, tokens);
    const byProject = new Map<number, [name: string, Batch]>();
    const problems: string[] = [];

    gitlab.on('*', /^\/projects\/\d+\/issues\//, async (request) => {
      gitlab.requests.length = 0;
      const [, , project, , iid = 0] = request.path.split('/').map(Number);
      const [name, batch] = byProject.get(project!)!;
      if (request.headers.authorization !== `Bearer ${batch.token}`)
        problems.push(`A batch ${name} changed its caller.`);
      return withShortKeepAlive(await answer(batch, request, iid));
    });

    async function start(client: Client, token: string, [name, kind]: [string, Kind]): Promise<void> {
      const project_id = 1000 + byProject.size;
      const batch: Batch = { kind, token, ledger: new Map(), carriedOut: 0, turnedAway: [] };
      byProject.set(project_id, [name, batch]);
      const params = { ...kind.params, params: { project_id, ...(kind.params.params as JsonObject) } };
      const call = client.start('batch.run', params, { onFrame: ({ progress }) => (batch.lastProgress = progress) });
      batch.cancel = () => call.cancel();
      batch.result = await call.result;
    }

    return {
      async apply(share) {
        const count = Math.max(kinds.length, Math.round(share * BATCHES));
        const first = byProject.size;
        // With an odd number of kinds, each meets both eras.
        await Promise.all(
          times(count, (at) => start(clients[first + at]!, tokens[first + at]!, kinds[at % kinds.length]!)),
        );
        return `${count} batches of ${ITEMS} items at once`;
      },
      problems: () => [
        ...problems,
        ...clients.flatMap(({ strayFrames }) => strayFrames),
        ...[...byProject.values()].flatMap(([name, batch]) =>
          faultsOf(batch).map((fault) => `A batch ${name}: ${fault}`),
        ),
      ],
    };
  });
}

function answer(batch: Batch, request: LoggedRequest, iid: number): Reply | Promise<Reply> {
  const refusal = batch.kind.turnAway?.(batch, iid);
  if (refusal) return (batch.turnedAway.push(request), refusal);
  batch.carriedOut++;
  batch.ledger.set(iid, [...(batch.ledger.get(iid) ?? []), request.method]);
  if (request.method === 'POST') return { status: 201, json: { id: batch.carriedOut, ...(request.body as object) } };
  return { json: { iid, state: 'closed', description: request.method === 'GET' ? DESCRIPTION : '' } };
}

function faultsOf(batch: Batch): string[] {
  const { kind, ledger, carriedOut, turnedAway, result, lastProgress } = batch;
  const faults: string[] = [];
  const story = `GitLab took ${carriedOut} and turned away ${turnedAway.length}. ${result?.text ?? 'No result.'}`;
  if (!kind.isRight(batch) || (result && result.data.succeeded !== carriedOut)) faults.push(story);
  if (result && lastProgress !== ITEMS) faults.push(`its frames ended at ${lastProgress}`);
  for (const [iid, methods] of ledger)
    if (!/^(GET|(POST PUT ?)*(POST)?)$/.test(methods.join(' '))) faults.push(`issue ${iid} got ${methods.join()}`);
  return faults;
}
