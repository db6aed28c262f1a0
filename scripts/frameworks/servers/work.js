// Each server here takes `stdio` or a port, and then the words for its settings.
import { setTimeout as sleep } from 'node:timers/promises';

export const [where, ...flags] = process.argv.slice(2);

/** Four steps of half a second. It stops at a cancel, where the framework gives it a signal. */
export async function work(report, signal) {
  for (let progress = 1; progress <= 4 && !signal?.aborted; progress++) {
    await report({ progress, total: 4 });
    await sleep(500);
  }
  return { content: [{ type: 'text', text: 'Done' }] };
}

/** For the SDKs, which leave the token to the tool. */
export const reporter = (progressToken, notify) => (frame) =>
  progressToken === undefined
    ? undefined
    : notify({ method: 'notifications/progress', params: { progressToken, ...frame } });
