// Runs a batch's items, several at once.
import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { ActionError, type Call, type CheckedCall, hasStatus } from '../../core/action/index.js';
import { areOnDifferentParts, prerequisitesOf } from './order.js';
import { pacer } from './pacer.js';

const ITEMS_AT_ONCE = 16;

/**
 * A request sits out a short 429 by itself, and a batch one of a whole minute, by which GitLab counts. A longer wait is
 * another kind of limit.
 */
const LONGEST_WAIT_MS = 65_000;
const MAX_TRIES = 3;

/** Each further part of a result repeats all the reads, so more data than this takes another batch. */
const MAX_READ_BYTES = 2 ** 20;

export type ItemOutcome =
  | { readonly result: Awaited<ReturnType<CheckedCall['run']>> }
  | { readonly error: string }
  | { readonly untried: string };

export async function runItems(items: readonly CheckedCall[], call: Call): Promise<ItemOutcome[]> {
  setMaxListeners(4 * ITEMS_AT_ONCE, call.signal);
  const limit = pLimit(ITEMS_AT_ONCE);
  const giveWay = pacer(call);
  let resumeAt = 0;
  let readBytes = 0;
  let stopReason: string | undefined;

  const attempt = async (item: CheckedCall, tries = 1): Promise<ItemOutcome> => {
    await giveWay();
    while (call.clock.now() < resumeAt && !call.windingDown) await call.pause(resumeAt - call.clock.now());
    call.signal.throwIfAborted();
    const untried = call.windingDown ? 'the server is shutting down' : stopReason;
    if (untried) return { untried };
    const reads = item.action.kind === 'read';
    if (reads && readBytes > MAX_READ_BYTES) return { untried: 'the reads before it gave 1 MiB' };
    try {
      const result = await item.run();
      if (reads) readBytes += JSON.stringify(result.data).length;
      return { result };
    } catch (error) {
      if (call.signal.aborted || !(error instanceof ActionError)) throw error;
      const wait = hasStatus(error, 429) ? (error.fault.retryAfterMs ?? LONGEST_WAIT_MS) : Infinity;
      // GitLab did not act on a request that it refused with 429, but a workflow may have made others before it.
      if (wait <= LONGEST_WAIT_MS && tries < MAX_TRIES && item.action.rest) {
        resumeAt = Math.max(resumeAt, call.clock.now() + wait);
        return attempt(item, tries + 1);
      }
      if (error.kind === 'unreachable' || hasStatus(error, 401, 429)) stopReason = 'GitLab was refusing all requests';
      return { error: error.message };
    }
  };

  let done = 0;
  const report = (): void =>
    call.progress.report({ progress: done, total: items.length, message: `${done} of ${items.length} items` });
  report();

  const outcomes: Promise<ItemOutcome>[] = [];
  // For each item that has ended: those that did not succeed, among it and all that it waited for.
  const unfinished: CheckedCall[][] = [];
  const runInTurn = async (
    item: CheckedCall,
    index: number,
    prerequisites: readonly number[],
  ): Promise<ItemOutcome> => {
    await Promise.all(prerequisites.map((earlier) => outcomes[earlier]!));
    const failed = [...new Set(prerequisites.flatMap((earlier) => unfinished[earlier]!))];
    const outcome = failed.every((earlier) => areOnDifferentParts(earlier, item))
      ? await limit(attempt, item)
      : { untried: 'an earlier item on the same object did not succeed' };
    unfinished[index] = 'result' in outcome ? failed : [...failed, item];
    done++;
    report();
    return outcome;
  };
  for (const [index, prerequisites] of prerequisitesOf(items).entries())
    outcomes.push(runInTurn(items[index]!, index, prerequisites));
  return Promise.all(outcomes);
}
