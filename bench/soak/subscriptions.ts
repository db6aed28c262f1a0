// As many subscriptions as a process takes, and then watchers who come and go, or vanish. Both eras, over HTTP.
import { setTimeout as sleep } from 'node:timers/promises';
import { ERAS } from './client.js';
import { inLanes, type Run, until } from './run.js';
import { addCallers } from './server.js';
import { underStrain } from './strain.js';
import { Pipelines, type Watcher, watcherOf } from './watchers.js';

const FOR_A_CALLER = { limit: 100, code: -42900 };
const FOR_THE_PROCESS = { limit: 2000, code: -50300 };
const CALLERS = FOR_THE_PROCESS.limit / FOR_A_CALLER.limit;

/** Far longer than the polls take. */
const PATIENCE_MS = 60_000;
const SESSIONS = '--stateless=false';

const VISITS = 1000;
const ENDINGS = ['leaves', 'vanishes', 'vanishes at once', 'loses the pipeline', 'ends its session'] as const;

export async function subscriptions(run: Run): Promise<void> {
  await fullHouse(run);
  await churn(run);
}

function fullHouse(run: Run): Promise<void> {
  return underStrain(run, { args: [SESSIONS] }, (rig, wire) => {
    const pipelines = new Pipelines(rig);
    const { problems } = pipelines;
    const [latecomer = '', ...tokens] = addCallers(rig.gitlab, CALLERS + 1);

    const expectRefusal = async (token: string, code: number): Promise<void> => {
      for (const era of ERAS) {
        const watcher = await watcherOf(wire, token, era, pipelines.add(token, 1));
        const refusal = await watcher.subscribe();
        if (refusal?.code !== code) problems.push(`One too many in ${era}: ${refusal?.message ?? 'accepted'}`);
        await watcher.endSession();
      }
    };

    return {
      async apply(share) {
        const callers = tokens.slice(0, share * CALLERS);
        const watchers = await Promise.all(
          callers.map((token, at) => watcherOf(wire, token, ERAS[at % 2]!, pipelines.add(token, FOR_A_CALLER.limit))),
        );
        const refusals = await Promise.all(watchers.map((watcher) => watcher.subscribe()));
        problems.push(...refusals.flatMap((refusal) => refusal?.message ?? []));
        await expectRefusal(callers[0]!, FOR_A_CALLER.code);
        if (share === 1) await expectRefusal(latecomer, FOR_THE_PROCESS.code);

        const changedOf = ({ ids }: Watcher): number[] => ids.filter((id) => id % 2 === 0);
        const all = watchers.flatMap(({ ids }) => ids).map((id) => pipelines.at(id));
        for (const id of watchers.flatMap(changedOf)) pipelines.at(id).version++;
        for (const pipeline of all) pipeline.reads = 0;
        const isTold = (watcher: Watcher): boolean => watcher.wasToldOf(changedOf(watcher));
        await until(() => all.every(({ reads }) => reads > 0) && watchers.every(isTold), PATIENCE_MS);
        for (const watcher of watchers.filter((each) => !isTold(each)))
          problems.push(`${watcher.told.length} notifications for ${changedOf(watcher).length} changes`);
        await Promise.all(watchers.map((watcher) => watcher.endSession()));
        return `${all.length} subscriptions of ${callers.length} callers at once, of which half changed`;
      },
      problems: () => problems,
    };
  });
}

/** With the clock at ten times its speed, a poll comes every half second, and an idle session lasts three. */
function churn(run: Run): Promise<void> {
  return underStrain(run, { args: [SESSIONS, '--session-timeout=30s'], clockSpeed: 10 }, (rig, wire) => {
    const pipelines = new Pipelines(rig);
    const { problems } = pipelines;
    // A session that was left counts against its caller until it times out, so there are many callers.
    const tokens = addCallers(rig.gitlab, 100);

    async function visit(serial: number): Promise<void> {
      const token = tokens[serial % tokens.length]!;
      const [era, ending] = [ERAS[serial % 2]!, ENDINGS[serial % ENDINGS.length]];
      const watcher = await watcherOf(wire, token, era, pipelines.add(token, 2));
      const subscribing = watcher.subscribe();
      if (ending === 'vanishes at once')
        return void (await Promise.all([subscribing, sleep(serial % 7).then(() => watcher.vanish())]));
      const refusal = await subscribing;
      if (refusal) return void problems.push(refusal.message);

      const [id] = watcher.ids as [number];
      Object.assign(pipelines.at(id), ending === 'loses the pipeline' ? { isGone: true } : { version: 1 });
      await until(() => watcher.told.length > 0, PATIENCE_MS, 20);
      if (!watcher.wasToldOf([id]))
        problems.push(`A watcher in ${era} that ${ending} was told of [${watcher.told.join()}]`);
      if (ending === 'leaves') await watcher.leave();
      else if (ending === 'ends its session') await watcher.endSession();
      else watcher.vanish();
    }

    return {
      async apply(share) {
        const count = Math.round(VISITS * share);
        await inLanes(count, 150, visit);
        return `${count} watchers who came and went`;
      },
      problems: () => problems,
    };
  });
}
