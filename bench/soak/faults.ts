// Each kind of fault, once and lasting, at each request of each long action. A run without faults says what is right.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { LoggedRequest } from '../../src/stand-in/index.js';
import { Client, ERAS, type Result } from './client.js';
import { beyond, effectsOn } from './effects.js';
import { FAULTS, faultsInWording } from './fault-kinds.js';
import { type LongAction, longActions } from './long-actions.js';
import { inLanes, type Run } from './run.js';
import { type Rig, withRig } from './server.js';
import { wireTo } from './wire.js';

const CLOCK_SPEED = 40;
const LANES = 6;

/** Fields that rightly differ between two runs. */
const VOLATILE = /^(id|\w+_id|\w+_at|url|full_url|full_path|markdown|poll_count|waited_for|this_call)$/;

interface Tally {
  readonly counts: Record<'right' | 'partial, and says so' | 'clear error', number>;
  readonly problems: string[];
}

export async function faults(run: Run): Promise<void> {
  const tally: Tally = { counts: { right: 0, 'partial, and says so': 0, 'clear error': 0 }, problems: [] };
  await inLanes(LANES, LANES, (lane) =>
    withRig(run, { transport: lane < LANES / 2 ? 'http' : 'stdio', clockSpeed: CLOCK_SPEED }, async (rig) => {
      const client = await Client.connect(wireTo(rig), rig.gitlab.token, ERAS[lane % 2]);
      for (const subject of longActions(rig)) await strike(run, rig, client, subject, lane, tally);
      tally.problems.push(...client.strayFrames.map((message) => `a stray frame: ${message}`));
    }),
  );
  run.say(
    Object.entries(tally.counts)
      .map(([ending, count]) => `${ending}: ${count}`)
      .join('; '),
  );
  run.none('double writes, partial files, false successes and unclear errors', tally.problems.sort());
}

async function strike(
  run: Run,
  rig: Rig,
  client: Client,
  subject: LongAction,
  lane: number,
  tally: Tally,
): Promise<void> {
  const { gitlab } = rig;
  const reset = (): void => {
    gitlab.reset();
    rmSync(join(rig.folder, 'out'), { recursive: true, force: true });
    subject.prepare?.(gitlab.state);
  };
  // On the fast clock, the server waits only an eighth of a second for GitLab's version. It has done nothing by then.
  const call = async (triesLeft = 10): Promise<Result> => {
    const result = await client.call(subject.action, subject.params, subject);
    if (triesLeft === 0 || !result.text.includes('its version in time')) return result;
    gitlab.requests.length = 0;
    return call(triesLeft - 1);
  };
  reset();
  const atStart = effectsOn(rig);
  const right = await call();
  if (right.isError) throw new Error(`${subject.action} fails without a fault: ${right.text}`);
  const atEnd = effectsOn(rig);
  const allowed = [...atEnd, ...beyond(atStart, atEnd)];

  const cases = stepsOf(gitlab.requests).flatMap((step) =>
    FAULTS.flatMap((fault) => [1, Infinity].map((times) => ({ ...step, fault, times }))),
  );
  for (const [index, { method, path, skip, fault, times }] of run.sample(cases).entries()) {
    if ((index + Math.floor(index / LANES)) % LANES !== lane) continue;
    reset();
    let [isOver, wasStruck, wroteUnseen] = [false, false, false];
    gitlab.on(
      method,
      path,
      (_request, usual) => {
        if (isOver) return;
        wasStruck = true;
        return fault.reply(() => ((wroteUnseen = method !== 'GET'), usual()));
      },
      { skip, times },
    );
    const result = await call();
    isOver = true;
    const effects = effectsOn(rig);
    // A draft counts as the comment that it becomes.
    const problems = beyond(
      effects.map((effect) => effect.replace(/^draft /, '')),
      allowed,
    ).map((e) => `left "${e}"`);
    const isRight = essenceOf(result) === essenceOf(right);
    if (!wasStruck) problems.push('the step was never reached');
    if (result.isError) problems.push(...faultsInWording(result.text, wroteUnseen));
    else if (effects.join() !== atEnd.join()) problems.push(`success without "${beyond(atEnd, effects).join()}"`);
    else if (!isRight && !tellsOfLess(result, right)) problems.push('a different result, unannounced');
    if (result.isError && subject.resumes) {
      const again = await call();
      if (again.isError || effectsOn(rig).join() !== atEnd.join()) problems.push(`not resumed (${again.text})`);
    }

    const where = `${subject.action}, ${method} ${path} #${skip + 1}, ${times > 1 ? 'lasting ' : ''}${fault.name}`;
    if (problems.length > 0) tally.problems.push(`${where}: ${problems.join('; ')}. ${JSON.stringify(result.text)}`);
    else tally.counts[result.isError ? 'clear error' : isRight ? 'right' : 'partial, and says so']++;
  }
}

/** Each request, as the how-manyth of its kind, in an order that does not depend on which came first. */
function stepsOf(requests: LoggedRequest[]): { method: string; path: string; skip: number }[] {
  // The version is remembered, so most calls do not ask for it.
  const lines = requests.flatMap(({ method, path }) => (path === '/version' ? [] : `${method} ${path}`)).sort();
  return lines.map((line, index) => {
    const [method = '', path = ''] = line.split(' ');
    return { method, path, skip: index - lines.indexOf(line) };
  });
}

function essenceOf({ data }: Result): string {
  return JSON.stringify(data, (key, value: unknown) => (VOLATILE.test(key) ? undefined : value));
}

function tellsOfLess({ data }: Result, right: Result): boolean {
  const isBareSuccess = data.status === 'success' && 'message' in data;
  const hasNewWarnings = String(data.warnings) !== String(right.data.warnings);
  return isBareSuccess || hasNewWarnings || data.transfer_queued === true || data.timed_out === true;
}
