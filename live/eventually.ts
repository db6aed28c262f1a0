import { setTimeout as sleep } from 'node:timers/promises';

const TIMEOUT_MS = 90_000;

/** GitLab does much in the background. Tries until `attempt` passes, and then throws its last error. */
export async function eventually<Value>(attempt: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (let pause = 250; ; pause = Math.min(pause * 2, 5000)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(pause, undefined, { signal });
    }
  }
}
