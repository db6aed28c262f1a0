// Paged lists, raw queries and mutations from many callers at once, most of them with a fault in one of their requests.
import { type JsonObject, textAt, valueAt } from '../../src/core/common/json.js';
import type { Reply } from '../../src/stand-in/index.js';
import { times } from '../inputs.js';
import { type Call, connectAll, type Result } from './client.js';
import { after, type Fault, FAULTS, faultsInWording, instead } from './fault-kinds.js';
import { withShortKeepAlive } from './leftovers.js';
import { inLanes, type Run } from './run.js';
import { addCallers } from './server.js';
import { underStrain } from './strain.js';

const ITEMS = 120;
const CALLERS = 16;
const [READ, WRITTEN] = ['demo/app', 'platform/tools/cli'];

const errors = (message: string, data?: null): Reply => ({ json: { data, errors: [{ message }] } });

/** GraphQL answers 200 to most failures. */
const ALL_FAULTS: Fault[] = [
  ...FAULTS,
  instead('too complex', errors('Query has complexity of 300, which exceeds max complexity of 250')),
  after('timeout', () =>
    errors('Request timed out. Please try a less complex query or a smaller set of records.', null),
  ),
  after('neither data nor errors', () => ({ json: {} })),
  after('10,000 errors', () => ({
    json: { data: null, errors: times(10_000, (n) => ({ message: `Internal server error ${n}` })) },
  })),
];

/** Gives the data of a call. Throws a `Stopped` if it has none. */
type Ask = (action: string, params: JsonObject) => Promise<JsonObject>;

class Stopped extends Error {
  constructor(readonly result: Result | undefined) {
    super();
  }
}

const ALL_IIDS = times(ITEMS, (index) => ITEMS - index).join();
const iidsIn = (rows: unknown): unknown[] => ((rows ?? []) as JsonObject[]).map(({ iid }) => iid);
const list = (ask: Ask, params: JsonObject): Promise<JsonObject> =>
  ask('issue.work_item_list', { full_path: READ, ...params });

const QUERY = `query($after: String) { namespace(fullPath: "${READ}") {
  workItems(first: 50, after: $after) { nodes { iid title } pageInfo { hasNextPage endCursor } } } }`;

/** Each says whether what it got is right. `title` is the job's own. */
const JOBS: Record<string, (ask: Ask, title: string) => Promise<boolean>> = {
  async 'page by page'(ask) {
    const iids: unknown[] = [];
    let page_token: string | undefined;
    do {
      const data = await list(ask, { per_page: 50, page_token });
      iids.push(...iidsIn(data.work_items));
      page_token = textAt(data, 'pagination.next_page_token');
    } while (page_token);
    return iids.join() === ALL_IIDS;
  },
  max_rows: async (ask) => iidsIn((await list(ask, { max_rows: 500, fields: ['iid'] })).work_items).join() === ALL_IIDS,
  count_by: async (ask) => valueAt(await list(ask, { count_by: ['state'] }), 'counts.state.0.count') === ITEMS,
  async 'api.query'(ask) {
    const iids: unknown[] = [];
    for (let after: unknown = null, hasMore = true; hasMore;) {
      const page = valueAt(await ask('api.query', { query: QUERY, variables: { after } }), 'data.namespace.workItems');
      iids.push(...iidsIn(valueAt(page, 'nodes')));
      [after, hasMore] = [valueAt(page, 'pageInfo.endCursor'), valueAt(page, 'pageInfo.hasNextPage') === true];
    }
    return iids.join() === ALL_IIDS;
  },
  create: async (ask, title) =>
    (await ask('issue.work_item_create', { full_path: WRITTEN, type: 'Task', title })).title === title,
};

/** One job, and the fault that it meets. */
interface Trial {
  readonly job: string;
  readonly fault?: Fault;
  /** How many of its requests pass first, and how many are then struck. */
  skip: number;
  strikes: number;
  wasStruck?: boolean;
  wroteUnseen?: boolean;
  call?: Call;
}

function trials(): Trial[] {
  return Object.keys(JOBS).flatMap((job) => [
    ...times(20, () => ({ job, skip: 0, strikes: 0 })),
    ...ALL_FAULTS.flatMap((fault) =>
      [0, 1].flatMap((skip) => [1, Infinity].map((strikes) => ({ job, fault, skip, strikes }))),
    ),
  ]);
}

export function graphql(run: Run): Promise<void> {
  return underStrain(run, { clockSpeed: 4 }, async ({ gitlab }, wire) => {
    const [read, written] = gitlab.state.projects;
    const model = gitlab.state.projects.flatMap(({ issues }) => issues)[0]!;
    const created_at = (iid: number): string => new Date(iid * 60_000).toISOString();
    read!.issues = times(ITEMS, (at) => ({
      ...model,
      id: 5000 + at,
      iid: at + 1,
      project_id: 1,
      created_at: created_at(at),
    }));
    const tokens = addCallers(gitlab, CALLERS);
    const clients = await connectAll(wire, tokens);
    const underWay = new Map<string, Trial>();
    const problems: string[] = [];

    gitlab.on('POST', '/api/graphql', async ({ headers, body }, usual) => {
      gitlab.requests.length = 0;
      const trial = underWay.get(headers.authorization ?? '');
      if (!trial?.fault || trial.skip-- > 0 || trial.strikes-- <= 0) return withShortKeepAlive(await usual());
      trial.wasStruck = true;
      // The limits on time are tried in `faults`. Here the caller gives up.
      if (trial.fault.name.startsWith('stall')) trial.call?.cancel();
      const isMutation = textAt(body, 'query')?.startsWith('mutation');
      return withShortKeepAlive(await trial.fault.reply(() => ((trial.wroteUnseen ||= isMutation), usual())));
    });

    let serial = 0;
    async function attempt(caller: number, trial: Trial): Promise<'right' | 'clear errors' | 'cancelled'> {
      underWay.set(`Bearer ${tokens[caller]}`, trial);
      const title = `Task ${++serial}`;
      const ask: Ask = async (action, params) => {
        const result = await (trial.call = clients[caller]!.start(action, params)).result;
        if (!result || result.isError) throw new Stopped(result);
        return result.data;
      };
      const outcome = await JOBS[trial.job]!(ask, title).catch((error: unknown) => {
        if (error instanceof Stopped) return error;
        throw error;
      });
      const stored = written!.issues.filter((issue) => issue.title === title).length;
      const faults = outcome instanceof Stopped ? faultsOfStop(trial, outcome) : outcome ? [] : ['a wrong result'];
      if (stored > 1 || (trial.job === 'create' && outcome === true && stored === 0))
        faults.push(`stored ${stored} times`);
      problems.push(...faults.map((fault) => `${trial.job}, with ${trial.fault?.name ?? 'no fault'}: ${fault}`));
      return outcome instanceof Stopped ? (outcome.result ? 'clear errors' : 'cancelled') : 'right';
    }

    return {
      async apply(share) {
        const waiting = trials().filter((_, at) => at % Math.round(1 / share) === 0);
        const [count, endings] = [waiting.length, { right: 0, 'clear errors': 0, cancelled: 0 }];
        await inLanes(CALLERS, CALLERS, async (caller) => {
          for (let trial; (trial = waiting.pop());) {
            const ending = await attempt(caller, trial);
            endings[ending]++;
          }
        });
        return `${count} jobs: ${Object.entries(endings)
          .map(([ending, n]) => `${n} ${ending}`)
          .join(', ')}`;
      },
      problems: () => [...problems, ...clients.flatMap(({ strayFrames }) => strayFrames)],
    };
  });
}

function faultsOfStop({ wasStruck, wroteUnseen = false, fault }: Trial, { result }: Stopped): string[] {
  if (!wasStruck) return [`it failed before any fault: ${result?.text}`];
  if (!result) return fault?.name.startsWith('stall') ? [] : ['no result'];
  const faults = [...faultsInWording(result.text, wroteUnseen), ...(result.text.length > 2000 ? ['a long error'] : [])];
  return faults.map((each) => `${each}. ${result.text}`);
}
