import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type StandIn, startStandIn } from '../../src/stand-in/index.js';
import { groupBy, type Report, timelineOf, type Verdict } from '../report/report.js';
import type { NamedSession } from '../session/load.js';
import { deliveryOf, type Mode, type Surface } from '../session/modes.js';
import type { Session } from '../session/schema.js';
import { Breakdown, Client, type ClientOptions, UnspokenRevision } from '../wire/client.js';
import { eraOf } from '../wire/messages.js';
import { judge } from './judge.js';
import { launch, type Server, type Target } from './launch.js';
import { play, type Stage } from './play.js';
import { fillIn, makeFiles, scriptGitLab } from './stage.js';

export interface ReplayOptions extends Pick<ClientOptions, 'timeoutMs' | 'trace'> {
  sessions: NamedSession[];
  targets: Map<Mode, Target>;
  ownServer: boolean;
  revisions: string[];
  /** Whether a server may leave one of the revisions unspoken. */
  anyRevision: boolean;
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
class CellRun {
  private server?: Server;
  private connection?: { key: string; client: Client };
  private stopped?: Verdict;

  constructor(
    private readonly options: ReplayOptions,
    private readonly cell: MatrixCell,
    private readonly gitlab: StandIn,
    private readonly root: string,
    private readonly findings: Findings,
  ) {}

  async run(session: NamedSession): Promise<void> {
    const { options, cell } = this;
    const verdict =
      obstacle(options, session, cell) ??
      this.stopped ??
      (await this.play(session).catch((error: unknown) => {
        if (!(error instanceof Breakdown)) throw error;
        const excused = error instanceof UnspokenRevision && options.anyRevision;
        return (this.stopped = skip(excused ? 'n/a' : 'unjudged', error.message));
      }));
    this.findings.outcomes.push({ row: session.name, cell, ...verdict });
  }

  async close(): Promise<void> {
    await this.connection?.client.wire.close();
    await this.server?.stop();
  }

  private async clientFor({ elicitation, get_stream: getStream }: Session['client']): Promise<Client> {
    const { cell, gitlab, options } = this;
    const { timeoutMs, trace, headers, ownServer: clean } = options;
    const key = [elicitation, getStream].join();
    if (this.connection?.key === key) return this.connection.client;
    await this.connection?.client.wire.close();
    const target = options.targets.get(cell.mode) as Target;
    this.server ??= await launch({ ...cell, target, headers, gitlab, folder: this.root, clean, timeoutMs });
    const client = new Client(this.server.open(), {
      revision: cell.revision,
      elicitation,
      getStream,
      timeoutMs,
      trace,
    });
    this.connection = { key, client };
    await client.connect();
    return client;
  }

  private async play(named: NamedSession): Promise<Verdict> {
    const { cell, gitlab } = this;
    const folder = join(this.root, 'files');
    const session = fillIn(named, { dir: folder, gitlab: gitlab.url });
    const client = await this.clientFor(session.client);
    makeFiles(folder, session.files);
    const delivery = deliveryOf(cell.mode, client.era, session.client.get_stream);
    const stage: Stage = { client, holds: scriptGitLab(gitlab, session.gitlab), surface: cell.surface, delivery };
    const played = await play(stage, session);
    if (played.broken) this.stopped = skip('unjudged', `not run, since the server broke down in ${named.name}`);

    const now = (): Verdict =>
      judge(session, stage, played, { requests: gitlab.requests, folder, log: this.server?.log() });
    const cancelled = played.calls.some(({ cancelledAt }) => cancelledAt !== undefined);
    const trails = played.notes.length === 0 && (cancelled || delivery === 'get' || session.log !== undefined);
    const deadline = Date.now() + (trails ? Math.min(TRAILING_MS, this.options.timeoutMs) : 0);
    while (Date.now() < deadline && now().status === 'fail') await sleep(20);
    const timelines = played.calls.map((call) => timelineOf(call, cell, call.spec.name, named.name));
    this.findings.timelines.push(...timelines);
    return now();
  }
}

async function runCell(options: ReplayOptions, cell: MatrixCell, findings: Findings): Promise<void> {
  const root = realpathSync(mkdtempSync(join(options.filesDir ?? tmpdir(), 'mcp-progress-gate-')));
  const removeRoot = (): void => rmSync(root, { recursive: true, force: true });
  process.once('exit', removeRoot);
  const gitlab = await startStandIn({ port: options.gitlabPort });
  const run = new CellRun(options, cell, gitlab, root, findings);
  try {
    // Sessions that need the same kind of client share one connection.
    for (const session of groupBy(options.sessions, ({ client }) => JSON.stringify(client)).flat())
      await run.run(session);
  } finally {
    await run.close();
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
  process.setMaxListeners(0); // Each cell cleans up at exit.
  const limit = pLimit(options.gitlabPort ? 1 : options.jobs);
  await Promise.all(cells.map((cell) => limit(() => runCell(options, cell, findings))));
  const order = ({ row, cell }: Findings['outcomes'][number]): number =>
    rows.findIndex(({ id }) => id === row) * cells.length + cells.indexOf(cell as MatrixCell);
  findings.outcomes.sort((a, b) => order(a) - order(b));
  return findings;
}
