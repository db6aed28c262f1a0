// Calls of every kind in both eras, a third of them cancelled or dropped at a random moment.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { type Client, connectAll } from './client.js';
import { announceShortKeepAlive, atRest, checkNoGrowth, filesIn } from './leftovers.js';
import { CONTENT, type LongAction, longActions, storePackageFile } from './long-actions.js';
import { inLanes, type Run } from './run.js';
import { addCallers, type Rig, withRig } from './server.js';
import { HttpWire } from './wire.js';

const AT_ONCE = 32;
/** The stand-in forgets its objects and its log after each round, and the callers connect anew. */
const ROUND = 1000;
const WARM_UP_ROUNDS = 2;
const CALLERS = 20;

const ORDINARY: LongAction[] = [
  { action: 'branch.list', params: { project_id: 1 } },
  { action: 'project.get', params: { project_id: 'demo/app' } },
  { action: 'issue.create', params: { project_id: 1, title: 'A fault', description: '/close' } },
  { action: 'pipeline.list', params: { project_id: 1 } },
  { action: 'release.list', params: { project_id: 1 } },
  { action: 'project.get', params: { project_id: 404 } },
  { action: 'branch.lst', params: {} },
];

/** Refusals that are right when the same call is made many times over. */
const EXPECTED = /answered 40[049]|branch\.lst|already|in progress|still at work/i;

export async function mixed(run: Run): Promise<void> {
  const rounds = (share: number): number => run.scaled((share * run.mixedCalls) / ROUND, 2);
  await soak(run, 'stateless', rounds(0.8), []);
  await soak(run, 'with sessions', rounds(0.2), ['--stateless=false', '--session-timeout=1m']);
}

function soak(run: Run, mode: string, rounds: number, args: string[]): Promise<void> {
  return withRig(run, { transport: 'http', args, clockSpeed: 20 }, async (rig) => {
    const fresh = await rig.vitals();
    const mix = new Mix(rig);
    // Code is loaded, compiled and optimised during the first rounds.
    for (let round = 0; round < WARM_UP_ROUNDS; round++) await mix.endSessions(await mix.round());
    const before = await atRest(rig, mix.wire, fresh);
    mix.endings = { results: 0, errors: 0, 'cut off': 0 };
    for (let round = 0; round < rounds; round++) await mix.round();
    const after = await atRest(rig, mix.wire, fresh);

    const endings = Object.entries(mix.endings).map(([ending, count]) => `${count} ${ending}`);
    run.say(`${mode}: ${rounds * ROUND} calls, ${endings.join(', ')}`);
    run.none('wrong results and stray frames', mix.problems);
    checkNoGrowth(run, before, after, 3);
    const isWhole = (file: string): boolean => /\/(\d+|[abc])\.bin$/.test(file);
    run.none(
      'temporary files',
      filesIn(rig.folder).filter((file) => !isWhole(file)),
    );
  });
}

class Mix {
  readonly wire: HttpWire;
  readonly problems: string[] = [];
  endings = { results: 0, errors: 0, 'cut off': 0 };
  private readonly long: LongAction[];
  private calls = 0;

  constructor(private readonly rig: Rig) {
    this.wire = new HttpWire(rig.url);
    // Two of these at once are documented to collide.
    this.long = longActions(rig).filter(({ resumes }) => !resumes);
  }

  /** Saves waiting for them to time out. */
  async endSessions(clients: Client[]): Promise<void> {
    await Promise.all(clients.map(({ headers }) => this.wire.exchange('DELETE', headers).response));
  }

  async round(): Promise<Client[]> {
    const { gitlab, folder } = this.rig;
    gitlab.reset();
    gitlab.state.settings.transfer = 'queued';
    storePackageFile(gitlab.state, join(folder, 'in', 'a.bin'), CONTENT);
    announceShortKeepAlive(this.rig);
    const clients = await connectAll(this.wire, addCallers(gitlab, CALLERS));
    const step = fc.record({
      client: fc.constantFrom(...clients),
      subject: fc.oneof({ arbitrary: fc.constantFrom(...ORDINARY), weight: 4 }, fc.constantFrom(...this.long)),
      stop: fc.constantFrom('cancel' as const, 'disconnect' as const, ...new Array<undefined>(4)),
      afterMs: fc.nat(60),
    });
    const steps = fc.sample(step, { seed: this.calls, numRuns: ROUND, unbiased: true });

    await inLanes(ROUND, AT_ONCE, async (index) => {
      const { client, subject, stop, afterMs } = steps[index]!;
      const output_path = join(folder, 'out', `${this.calls++}.bin`);
      const params = subject.params.output_path ? { ...subject.params, output_path } : subject.params;
      const call = client.start(subject.action, params, subject);
      const timer = stop && setTimeout(() => call[stop](), afterMs);
      const result = await call.result;
      clearTimeout(timer);
      this.endings[result ? (result.isError ? 'errors' : 'results') : 'cut off']++;
      if (result ? result.isError && !EXPECTED.test(result.text) : !stop)
        this.problems.push(`${subject.action}: ${result?.text ?? 'no result'}`);
      if (subject.action === 'package.download' && result && !result.isError) {
        if (!readFileSync(output_path).equals(CONTENT)) this.problems.push('A download differs.');
        rmSync(output_path);
      }
    });
    this.problems.push(...clients.flatMap((client) => client.strayFrames));
    return clients;
  }
}
