import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { StandIn } from '../../src/stand-in/index.js';
import { groupBy, type Outcome, type Report, timelineOf, type Verdict } from '../report/report.js';
import type { NamedSession } from '../session/load.js';
import { deliveryOf } from '../session/modes.js';
import type { Session } from '../session/schema.js';
import { Breakdown, Client, UnspokenRevision } from '../wire/client.js';
import { eraOf } from '../wire/messages.js';
import { judge } from './judge.js';
import { launch, type Server, type Target } from './launch.js';
import { type MatrixCell, obstacle, type ReplayOptions, skip } from './matrix.js';
import { play, type Stage } from './play.js';
import { fillIn, makeFiles, scriptGitLab } from './stage.js';

export type Findings = Pick<Report, 'rows' | 'cells' | 'outcomes' | 'timelines'>;

/** Some effects trail the call, such as the removal of a partial file. A verdict waits this long for them. */
const TRAILING_MS = 5000;

/** How long a stray frame gets to show after the last session on a connection. */
const LINGER_MS = 400;

/** Only HTTP before 2026-07-28 has a GET stream to do without. */
const clientKey = ({ elicitation, get_stream }: Session['client'], { mode, revision }: MatrixCell): string =>
  [elicitation, get_stream || mode === 'stdio' || eraOf(revision) === 2026].join();

/** One server and one stand-in GitLab, on which the sessions run one after the other. */
export class Rig {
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
