// What the scenarios of one feature share: a rehearsal, the strain itself beside a second caller, and what is left after.
import { Bystander, STALL_LIMIT_MS } from './bystander.js';
import { Client } from './client.js';
import { announceShortKeepAlive, atRest, checkNoGrowth } from './leftovers.js';
import { MiB, type Run } from './run.js';
import { type Rig, type Setup, withRig } from './server.js';
import { HttpWire } from './wire.js';

export interface Strain {
  /** The second caller's, if GitLab's own will not do. */
  readonly token?: string;
  /** Does that share of the full work, and says what it was. It is first called for a rehearsal, which loads the code. */
  apply(share: number): Promise<string>;
  /** Once the server is at rest. */
  problems(): string[] | Promise<string[]>;
}

export interface StrainSetup extends Omit<Setup, 'transport'> {
  readonly heapGrowthMiB?: number;
}

const REHEARSAL = 0.2;

export function underStrain(
  run: Run,
  { heapGrowthMiB = 3, ...setup }: StrainSetup,
  prepare: (rig: Rig, wire: HttpWire) => Strain | Promise<Strain>,
): Promise<void> {
  return withRig(run, { ...setup, transport: 'http', watchesLoop: true }, async (rig) => {
    const fresh = await rig.vitals();
    const wire = new HttpWire(rig.url);
    announceShortKeepAlive(rig);
    const strain = await prepare(rig, wire);
    const apply = async (share: number): Promise<[Bystander, string]> => {
      const other = await Client.connect(wire, strain.token ?? rig.gitlab.tokens.otherUser, '2026-07-28');
      const bystander = new Bystander(other);
      return [bystander, await bystander.during('meanwhile', () => strain.apply(share))];
    };

    await apply(REHEARSAL);
    const before = await atRest(rig, wire, fresh);
    const [bystander, work] = await apply(Math.max(REHEARSAL, run.scale));
    const { stallMs, peakRss } = await rig.vitals(false);
    const after = await atRest(rig, wire, fresh);

    run.say(`${work}; peak RSS ${Math.round(peakRss / MiB)} MiB`);
    run.none('wrong results and end states', await strain.problems());
    run.atMost('longest stall', stallMs, STALL_LIMIT_MS, ' ms');
    bystander.checkServed(run);
    checkNoGrowth(run, before, after, heapGrowthMiB);
  });
}
