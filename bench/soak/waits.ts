// Thousands of waits held at once on one HTTP process.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Call, connectAll, timeOrdinaryCalls } from './client.js';
import { announceShortKeepAlive, atRest, checkNoGrowth, withShortKeepAlive } from './leftovers.js';
import { inLanes, KiB, MiB, percentile, type Run, until } from './run.js';
import { addCallers, withRig } from './server.js';
import { HttpWire } from './wire.js';

const CALLERS = 50;
const FRAMES_EACH = 3;

export function waits(run: Run): Promise<void> {
  // By default, a heap of 512 MiB takes about 4,000 calls at once.
  return withRig(run, { transport: 'http', args: ['--max-in-flight-bytes=512MB'] }, async (rig) => {
    const { gitlab } = rig;
    const count = run.scaled(5000, 500);
    const fresh = await rig.vitals();
    const wire = new HttpWire(rig.url);
    const tokens = addCallers(gitlab, CALLERS);
    const clients = await connectAll(wire, tokens);
    const crossed: string[] = [];
    let polls = 0;
    announceShortKeepAlive(rig);
    // Each wait has a pipeline of its own, whose id says which caller may ask for it.
    gitlab.on('GET', '/projects/1/pipelines/:id', ({ path, headers }) => {
      const id = Number(path.split('/').at(-1));
      if (headers.authorization !== `Bearer ${tokens[id % CALLERS]}`) crossed.push(`#${id} was read as another caller`);
      polls++;
      gitlab.requests.length = 0;
      return withShortKeepAlive({ json: { id, status: 'running' } });
    });

    const hold = async (size: number): Promise<{ calls: Call[]; frames: number[] }> => {
      const [calls, frames] = [[] as Call[], new Array<number>(size).fill(0)];
      await inLanes(size, 50, (index) => {
        const id = CALLERS + index;
        const params = { project_id: 1, pipeline_id: id, interval_seconds: 10, timeout_seconds: 3600 };
        return new Promise((started) => {
          const call = clients[id % CALLERS]!.start('pipeline.wait', params, {
            onFrame({ progress, message }) {
              const attempt = ++frames[index]!;
              if (progress !== attempt || !message.includes(`#${id} (attempt ${attempt},`)) crossed.push(message);
              started(undefined);
            },
          });
          void call.result.then(started);
          calls.push(call);
        });
      });
      return { calls, frames };
    };
    const cancel = async (calls: Call[]): Promise<string[]> => {
      const answered: string[] = [];
      await inLanes(calls.length, 50, async (index) => {
        calls[index]!.cancel();
        const result = await calls[index]!.result;
        if (result) answered.push(result.text);
      });
      return answered;
    };

    await cancel((await hold(200)).calls);
    const alone = await timeOrdinaryCalls(clients[0]!, 300);
    const before = await atRest(rig, wire, fresh);

    const { calls, frames } = await hold(count);
    const busy: number[] = [];
    await until(async () => {
      busy.push(...(await timeOrdinaryCalls(clients[0]!, 1)));
      return Math.min(...frames) >= FRAMES_EACH;
    }, 90_000);
    const held = await rig.vitals();
    run.say(`${count} waits from ${CALLERS} callers, ${frames.reduce((a, b) => a + b)} frames`);
    run.atMost(`waits with fewer than ${FRAMES_EACH} frames`, frames.filter((seen) => seen < FRAMES_EACH).length, 0);
    run.atMost('heap for each wait', (held.heap - before.heap) / count / KiB, 60, ' KiB');
    // With few waits, the young generation's growth outweighs them.
    if (run.scale >= 1) run.atMost('RSS for each wait', (held.rss - before.rss) / count / KiB, 60, ' KiB');
    run.say(`an ordinary call alone: median ${percentile(alone, 0.5).toFixed(1)} ms`);
    run.atMost('an ordinary call meanwhile, median', percentile(busy, 0.5), 25, ' ms');
    run.atMost('an ordinary call meanwhile, 95th percentile', percentile(busy, 0.95), 250, ' ms');

    run.none('results after a cancel', await cancel(calls));
    const after = await atRest(rig, wire, fresh);
    const pollsAtRest = polls;
    await sleep(11_000);
    run.atMost('polls after the cancels', polls - pollsAtRest, 0);
    run.none('frames out of order or to the wrong caller', [...crossed, ...clients.flatMap((c) => c.strayFrames)]);
    checkNoGrowth(run, before, after, 4);
    const rss = [before, held, await rig.vitals()].map((vitals) => Math.round(vitals.rss / MiB));
    run.say(`RSS before, held and after: ${rss.join(', ')} MiB`);
  });
}
