import { Injectable } from '@nestjs/common';
import { Cluster } from '../../../core/ports/cluster.js';
import { AuthError } from '../authenticator.js';

type Rate = readonly [perMinute: number, burst: number];

/** Anyone can ask for the first four, so there is a limit for all senders together too. It bounds what is stored. */
const LIMITS = {
  registrations: { each: [2, 100], all: [6, 1000] },
  'sign-in steps': { each: [120, 300], all: [600, 3000] },
  'client look-ups': { each: [60, 100], all: [600, 1000] },
  'client assertions': { each: [300, 300], all: [600, 3000] },
  refreshes: { each: [1, 30] },
} satisfies Record<string, { each: Rate; all?: Rate }>;

@Injectable()
export class SignInLimits {
  constructor(private readonly cluster: Cluster) {}

  /** Throws an `AuthError` past a limit. A sender who is past its own takes nothing from the others. */
  async count(what: keyof typeof LIMITS, sender: string): Promise<void> {
    const { each, all }: { each: Rate; all?: Rate } = LIMITS[what];
    await this.take(what, sender, each);
    if (all) await this.take(what, 'all', all);
  }

  private async take(what: string, sender: string, [perMinute, burst]: Rate): Promise<void> {
    const admission = await this.cluster.admit(`${what}:${sender}`, { perSecond: perMinute / 60, burst, running: 0 });
    if (!admission.over) return admission.release();
    const seconds = admission.over === 'rate' ? Math.ceil(admission.retryAfterMs / 1000) : 1;
    throw new AuthError(429, `Too many ${what}. Try again in ${seconds} s.`, { 'Retry-After': String(seconds) });
  }
}
