// Picks the results to show from the ranked matches.
import type { Match } from './action-index.js';

/**
 * The first `limit` matches that `offer` gives something for. It is asked about no more of them than that takes.
 * What may not come first waits for the best match that may, and without one nothing is shown.
 */
export async function choose<Offer>(
  ranked: readonly Match[],
  limit: number,
  offer: (match: Match) => Promise<Offer | undefined> | Offer | undefined,
): Promise<Offer[]> {
  const chosen: Offer[] = [];
  const waiting: Match[] = [];
  const queue = [...ranked];
  while (chosen.length < limit && queue.length > 0) {
    const match = queue.shift()!;
    if (chosen.length === 0 && !match.mayComeFirst()) {
      waiting.push(match);
      continue;
    }
    const offered = await offer(match);
    if (offered === undefined) continue;
    chosen.push(offered);
    queue.unshift(...waiting.splice(0));
  }
  return chosen;
}
