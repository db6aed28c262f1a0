import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type StandIn, startStandIn } from '../../src/stand-in/index.js';
import { cellName, groupBy, type Outcome, type Report, timelineOf, type Verdict } from '../report/report.js';
import type { NamedSession } from '../session/load.js';
import { deliveryOf, type Mode, type Surface } from '../session/modes.js';
import type { Session } from '../session/schema.js';
import { Breakdown, Client, type ClientOptions, UnspokenRevision } from '../wire/client.js';
import { eraOf } from '../wire/messages.js';
import { judge } from './judge.js';
import { launch, type Server, type Target } from './launch.js';
import { play, type Stage } from './play.js';
import { fillIn, makeFiles, scriptGitLab } from './stage.js';

export interface ReplayOptions extends Pick<ClientOptions, 'timeoutMs' | 'trace' | 'anyRevision'> {
  sessions: NamedSession[];
  targets: Map<Mode, Target>;
  ownServer: boolean;
  revisions: string[];
  surfaces: Surface[];
  headers: Record<string, string>;
  /** Where a server that is running already expects its GitLab, and a folder that it may use. */
  gitlabPort?: number;
  filesDir?: string;
  jobs: number;
}

interface MatrixCell {
  mode: Mode;
  revision: string;
  surface: Surface;
}

type Findings = Pick<Report, 'rows' | 'cells' | 'outcomes' | 'timelines'>;

/** Some effects trail the call, such as the removal of a partial file. A verdict waits this long for them. */
const TRAILING_MS = 5000;

const LINGER_MS = 400;

/** Only HTTP before 2026-07-28 has a GET stream to do without. */
const clientKey = ({ elicitation, get_stream }: Session['client'], { mode, revision }: MatrixCell): string =>
  [elicitation, get_stream || mode === 'stdio' || eraOf(revision) === 2026].join();

const skip = (status: Verdict['status'], why: string): Verdict => ({ status, notes: [why] });

/** Why a session cannot be played in a cell, if it cannot. */
function obstacle(
  options: ReplayOptions,
  session: Session,
  { mode, revision, surface }: MatrixCell,
): Verdict | undefined {
  const { only, calls, client } = session;
  const era = eraOf(revision);
  const outside = <T>(list: T[] | undefined, value: T): boolean => list !== undefined && !list.includes(value);
  if (only && (outside(only.modes, mode) || outside(only.eras, era) || outside(only.surfaces, surface))) {
    return skip('n/a', only.because);
  }
  if (calls.some((call) => 'tool' in call) && !only?.surfaces && surface !== options.surfaces[0]) {
    return skip('n/a', 'a tool belongs to one surface; choose it with --surface');
  }
  if (calls.some(({ steps }) => steps.some((step) => typeof step === 'object' && 'ask' in step))) {
    if (revision === '2025-03-26') return skip('n/a', 'this revision has no questions');
    if (era === 2025 && deliveryOf(mode, era, client.get_stream) === 'dropped') {
      return skip('n/a', 'before 2026-07-28, a JSON response cannot carry a question');
    }
  }
  if (!('url' in (options.targets.get(mode) ?? {}))) return undefined;
  if (session.log) return skip('n/a', 'the log of a server behind --url cannot be seen');
  if (session.gitlab && !options.gitlabPort) {
    return skip('unjudged', "pass --gitlab-port, and point the server's GITLAB_URL at that port of 127.0.0.1");
  }
  const usesFiles = session.files ?? session.files_after;
  return usesFiles && !options.filesDir
    ? skip('unjudged', 'pass --files-dir, a folder that the server may use')
    : undefined;
}

/** One server and one stand-in GitLab, on which the sessions run one after the other. */
class Bench {
  private server?: Server;
  private connection?: { key: string; client: Client };
  /** What the server logged before its first session. */
  private startLog?: string;
  /** The latest session, which the server may yet spoil. */
  private latest?: { outcome: Outcome; judgeAgain: () => Verdict };
  private stopped?: Verdict;

  constructor(
    private readonly options: ReplayOptions,
    private readonly gitlab: StandIn,
    private readonly root: string,
    private readonly findings: Findings,
  ) {}

  async run(cell: MatrixCell): Promise<void> {
    const { options } = this;
    const kind = ({ client }: Session): string => clientKey(client, cell);
    // Sessions that need the same kind of client share one connection.
    for (const session of groupBy(options.sessions, kind).flat()) {
      const outcome: Outcome = { row: session.name, cell, status: 'unjudged', notes: [] };
      const verdict =
        obstacle(options, session, cell) ??
        this.stopped ??
        (await this.play(session, cell, outcome).catch((error: unknown) => {
          if (!(error instanceof Breakdown)) throw error;
          const excused = error instanceof UnspokenRevision && options.anyRevision;
          return (this.stopped = skip(excused ? 'n/a' : 'unjudged', error.message));
        }));
      this.findings.outcomes.push(Object.assign(outcome, verdict));
    }
    await (this.stopped ? this.close() : this.disconnect());
    this.stopped = undefined;
  }

  async close(): Promise<void> {
    await this.disconnect();
    await this.server?.stop();
    this.server = this.startLog = undefined;
  }

  /** A stray frame spoils the next session. After the last on a connection there is none, so this waits for it. */
  private async disconnect(): Promise<void> {
    const { connection, latest } = this;
    this.connection = this.latest = undefined;
    if (latest) await sleep(LINGER_MS);
    await connection?.client.wire.close();
    if (latest?.outcome.status === 'pass') Object.assign(latest.outcome, latest.judgeAgain());
  }

  private async clientFor(wanted: Session['client'], cell: MatrixCell): Promise<Client> {
    const { gitlab, options } = this;
    const { timeoutMs, headers, ownServer: clean } = options;
    const key = clientKey(wanted, cell);
    if (this.connection?.key === key) return this.connection.client;
    await this.disconnect();
    const target = options.targets.get(cell.mode) as Target;
    this.server ??= await launch({ ...cell, target, headers, gitlab, folder: this.root, clean, timeoutMs });
    const { elicitation, get_stream: getStream } = wanted;
    const client = new Client(this.server.open(), { ...options, revision: cell.revision, elicitation, getStream });
    this.connection = { key, client };
    await client.connect();
    await setImmediate(); // The log comes on another pipe than the answer.
    if (cell.mode === 'stdio' || this.startLog === undefined) this.startLog = this.server.log();
    return client;
  }

  private async play(named: NamedSession, cell: MatrixCell, outcome: Outcome): Promise<Verdict> {
    const { gitlab } = this;
    const folder = join(this.root, 'files');
    const session = fillIn(named, { dir: folder, gitlab: gitlab.url });
    const client = await this.clientFor(session.client, cell);
    makeFiles(folder, session.files);
    const delivery = deliveryOf(cell.mode, client.era, session.client.get_stream);
    const stage: Stage = { client, holds: scriptGitLab(gitlab, session.gitlab), surface: cell.surface, delivery };
    const logged = this.server?.log()?.length;
    const played = await play(stage, session);
    if (played.broken) this.stopped = skip('unjudged', `not run, since the server broke down in ${named.name}`);

    const ownLog = (): string | undefined => this.startLog?.concat(this.server?.log()?.slice(logged) ?? '');
    const now = (log = ownLog()): Verdict => judge(session, stage, played, { requests: gitlab.requests, folder, log });
    const cancelled = played.calls.some(({ cancelledAt }) => cancelledAt !== undefined);
    const trails = played.notes.length === 0 && (cancelled || delivery === 'get' || session.log !== undefined);
    const deadline = Date.now() + (trails ? Math.min(TRAILING_MS, this.options.timeoutMs) : 0);
    let verdict = now();
    for (; verdict.status === 'fail' && Date.now() < deadline; verdict = now()) await sleep(20);
    this.findings.timelines.push(...played.calls.map((call) => timelineOf(call, cell, call.spec.name, named.name)));
    const log = ownLog();
    this.latest = { outcome, judgeAgain: () => now(log) };
    return verdict;
  }
}

async function runOnOneBench(options: ReplayOptions, cells: MatrixCell[], findings: Findings): Promise<void> {
  const root = realpathSync(mkdtempSync(join(options.filesDir ?? tmpdir(), 'mcp-progress-gate-')));
  const removeRoot = (): void => rmSync(root, { recursive: true, force: true });
  process.once('exit', removeRoot);
  const gitlab = await startStandIn({ port: options.gitlabPort });
  const bench = new Bench(options, gitlab, root, findings);
  try {
    for (const cell of cells) await bench.run(cell);
  } finally {
    await bench.close();
    await gitlab.close();
    process.off('exit', removeRoot);
    removeRoot();
  }
}

export async function replay(options: ReplayOptions): Promise<Findings> {
  const { sessions, targets, revisions, surfaces } = options;
  const cells = [...targets.keys()].flatMap((mode) =>
    revisions.flatMap((revision) => surfaces.map((surface) => ({ mode, revision, surface }))),
  );
  const rows = sessions.map(({ name, title, file }) => ({ id: name, title, source: file }));
  const findings: Findings = { rows, cells, outcomes: [], timelines: [] };
  process.setMaxListeners(0); // Each bench cleans up at exit.
  const limit = pLimit(options.gitlabPort ? 1 : options.jobs);
  // Starting servers is much of the cost. Ours keeps nothing from a call, so one process can serve every revision.
  const benches = groupBy(cells, (cell) => (options.ownServer ? cell.mode + cell.surface : cellName(cell)));
  await Promise.all(benches.map((group) => limit(() => runOnOneBench(options, group, findings))));
  const order = ({ row, cell }: Findings['outcomes'][number]): number =>
    rows.findIndex(({ id }) => id === row) * cells.length + cells.indexOf(cell as MatrixCell);
  findings.outcomes.sort((a, b) => order(a) - order(b));
  return findings;
}
