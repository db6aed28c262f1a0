import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { Hold } from '../../src/stand-in/index.js';
import { groupBy } from '../common/lists.js';
import { timelineOf } from '../report/describe.js';
import type { Findings, Outcome, Verdict } from '../report/types.js';
import { type Plan, unspoken } from '../run/plan.js';
import { launch, type RunningServer } from '../server/launch.js';
import type { Server } from '../server/server.js';
import type { NamedSession } from '../session/load.js';
import { deliveryOf } from '../session/modes.js';
import type { Session } from '../session/schema.js';
import { Client } from '../wire/client.js';
import { listTools } from '../wire/handshake.js';
import { eraOf } from '../wire/messages.js';
import { Breakdown, UnspokenRevision } from '../wire/wire.js';
import { judge, type Playback, titleOf } from './judge.js';
import { type MatrixCell, skip, skipReason } from './matrix.js';
import { play, type Stage } from './play.js';
import { fillPlaceholders, makeFiles, scriptGitLab, scriptUpstream } from './fixtures.js';
import { launchOptionsFor, type Sandbox, urlsOf } from './sandbox.js';

/** Sees each session that failed, while what it left behind is still there. `places` were filled into it. */
export type Observer = (name: string, playback: Playback, places: Record<string, string>) => void;

/** Some effects trail the call, such as the removal of a partial file. A verdict waits this long for them. */
const TRAILING_MS = 5000;

/** Only HTTP before 2026-07-28 has a GET stream to do without. */
const clientKey = ({ elicitation, get_stream, roots }: Session['client'], { mode, revision }: MatrixCell): string =>
  JSON.stringify([elicitation, get_stream || mode === 'stdio' || eraOf(revision) === 2026, roots]);

async function requireGitLabTools(client: Client): Promise<void> {
  if ((await listTools(client)).some(({ name }) => String(name).startsWith('gitlab_'))) return;
  throw new Error(
    'the bundled sessions are for a GitLab server, and this one has no gitlab_ tool. ' +
      'Name sessions of your own, which `record` writes, or judge a tool with `check`',
  );
}

/** One server in its sandbox, on which the sessions run one after the other. */
export class SessionRunner {
  private running?: RunningServer;
  private connection?: { key: string; client: Client };
  /** What the server logged before its first session. */
  private startLog?: string;
  /** The latest session, which the server may yet spoil. */
  private latest?: { outcome: Outcome; judgeAgain: () => Verdict };
  private stopped?: Verdict;

  constructor(
    private readonly plan: Plan,
    private readonly server: Server,
    private readonly sandbox: Sandbox,
    private readonly findings: Findings,
    private readonly observer?: Observer,
  ) {}

  async run(cells: MatrixCell[]): Promise<void> {
    try {
      for (const cell of cells) await this.runCell(cell);
    } finally {
      await this.close();
    }
  }

  private async runCell(cell: MatrixCell): Promise<void> {
    const { plan } = this;
    const kind = ({ client }: Session): string => clientKey(client, cell);
    // Sessions that need the same kind of client share one connection.
    for (const session of groupBy(plan.sessions, kind).flat()) {
      const outcome: Outcome = { row: session.name, cell, status: 'unjudged', notes: [] };
      const verdict =
        skipReason(plan, this.server, session, cell) ??
        this.stopped ??
        (await this.play(session, cell, outcome).catch((error: unknown) => {
          if (!(error instanceof Breakdown)) throw error;
          return (this.stopped =
            error instanceof UnspokenRevision ? unspoken(plan, error) : skip('unjudged', error.message));
        }));
      this.findings.outcomes.push(Object.assign(outcome, verdict));
    }
    await (this.stopped ? this.close() : this.disconnect());
    this.stopped = undefined;
  }

  private async close(): Promise<void> {
    await this.disconnect();
    await this.running?.stop();
    this.running = this.startLog = undefined;
  }

  /** A stray frame spoils the next session. After the last on a connection there is none, so this waits for it. */
  private async disconnect(): Promise<void> {
    const { connection, latest } = this;
    this.connection = this.latest = undefined;
    if (latest) await sleep(2 * this.plan.inFlightMs);
    await connection?.client.close();
    if (latest?.outcome.status === 'pass') Object.assign(latest.outcome, latest.judgeAgain());
  }

  private async clientFor(session: Session, cell: MatrixCell): Promise<Client> {
    const { plan, server, sandbox } = this;
    const key = clientKey(session.client, cell);
    if (this.connection?.key === key) return this.connection.client;
    await this.disconnect();
    const named = Object.keys(server.headers).some((name) => ['authorization', 'private-token'].includes(name));
    const headers = named ? server.headers : { authorization: `Bearer ${sandbox.gitlab.token}`, ...server.headers };
    this.running ??= await launch({ ...server, headers }, launchOptionsFor(plan, server, sandbox, cell.surface));
    const { elicitation, get_stream: getStream, roots } = session.client;
    const client = new Client(this.running.open(), { ...plan, revision: cell.revision, elicitation, getStream, roots });
    this.connection = { key, client };
    await client.connect();
    if (plan.defaultSessions && !plan.ownServer) await requireGitLabTools(client);
    await setImmediate(); // The log comes on another pipe than the answer.
    if (cell.mode === 'stdio' || this.startLog === undefined) this.startLog = this.running.log();
    return client;
  }

  private script(session: Session): Stage['holds'] {
    const { gitlab, upstreams } = this.sandbox;
    const of = (holder: string, holds: [string, Hold][]): [string, Hold & { holder: string }][] =>
      holds.map(([name, hold]) => [name, { ...hold, holder }]);
    return new Map([
      ...of('GitLab', scriptGitLab(gitlab, session.gitlab)),
      ...Object.entries(upstreams).flatMap(([name, each]) => of(name, scriptUpstream(each, session.upstreams?.[name]))),
    ]);
  }

  private async play(named: NamedSession, cell: MatrixCell, outcome: Outcome): Promise<Verdict> {
    const { sandbox, plan } = this;
    const folder = join(sandbox.root, 'files');
    const places = { ...urlsOf(sandbox), dir: folder, gitlab: sandbox.gitlab.url };
    const session = fillPlaceholders(named, places);
    const client = await this.clientFor(session, cell);
    makeFiles(folder, session.files);
    const delivery = deliveryOf(cell.mode, client.era, session.client.get_stream);
    const stage: Stage = {
      client,
      holds: this.script(session),
      surface: cell.surface,
      delivery,
      updating: !!this.observer,
    };
    const logged = this.running?.log()?.length;
    const played = await play(stage, session);
    if (played.broken) this.stopped = skip('unjudged', `not run, since the server broke down in ${named.name}`);

    const upstreams = Object.fromEntries(
      Object.entries(sandbox.upstreams).map(([name, each]) => [name, each.requests]),
    );
    const requests = { gitlab: sandbox.gitlab.requests, upstreams };
    const ownLog = (): string | undefined => this.startLog?.concat(this.running?.log()?.slice(logged) ?? '');
    const soFar = (log = ownLog()): Playback => ({
      session,
      stage,
      played,
      requests,
      folder,
      log,
      inFlightMs: plan.inFlightMs,
    });
    const trailing = played.calls.some(
      ({ cancelledAt, frames }) => cancelledAt !== undefined || frames.some(({ via }) => via === 'get'),
    );
    const trails = played.notes.length === 0 && (trailing || delivery === 'get' || session.log !== undefined);
    const deadline = Date.now() + (trails ? Math.min(TRAILING_MS, plan.timeoutMs) : 0);
    let verdict = judge(soFar());
    // A rule that has been broken stays broken, so that needs no wait.
    for (; verdict.status === 'fail' && !verdict.breaches && Date.now() < deadline; verdict = judge(soFar()))
      await sleep(20);
    if (verdict.status === 'fail') this.observer?.(named.name, soFar(), places);
    for (const [i, call] of session.calls.entries()) {
      const made = played.calls[i];
      if (made) this.findings.timelines.push(timelineOf(made, cell, titleOf(call, i), named.name));
    }
    const log = ownLog();
    this.latest = { outcome, judgeAgain: () => judge(soFar(log)) };
    return verdict;
  }
}
