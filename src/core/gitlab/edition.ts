// Which GitLab the server talks to, and what an action needs of it.
import { isAboveTier, type Tier } from '../common/tiers.js';

export type Version = `${number}.${number}`;

export const OLDEST_VERSION: Version = '16.0';

/** What GitLab must have for a route or a parameter to work. */
export interface Requirement {
  /** The first version that has it. */
  readonly version?: Version;
  readonly tier?: 'Premium' | 'Ultimate';
  /** The least that the user must be. Only GitLab can tell, so this is said when it refuses. */
  readonly role?: 'Guest' | 'Planner' | 'Reporter' | 'Developer' | 'Maintainer' | 'Owner' | 'administrator';
  /** A sentence on what to do without it. */
  readonly instead?: string;
}

/** The reply of `GET /version`. It does not tell the tier, but the Community Edition has none. */
export interface Edition {
  version?: string;
  enterprise?: boolean;
  /** From `--tier`. */
  tier?: Tier;
}

/** What GitLab does not tell counts as met. */
export function meets(edition: Edition, { version, tier }: Requirement): boolean {
  if ((tier && edition.enterprise === false) || isAboveTier(tier, edition.tier)) return false;
  return !version || !(rankOf(edition.version) < rankOf(version));
}

/** As in "GitLab Premium 16.9 or later". */
export function describeRequirement({ version, tier }: Requirement): string {
  return ['GitLab', tier, version && `${version} or later`].filter(Boolean).join(' ');
}

export function describeEdition({ version, enterprise, tier }: Edition): string {
  return ['GitLab', enterprise === false && 'Community Edition', version, tier && `with --tier=${tier}`]
    .filter(Boolean)
    .join(' ');
}

/** NaN for text that is no version. */
function rankOf(version: unknown): number {
  const [, major, minor] = /^(\d+)\.(\d+)/.exec(String(version)) ?? [];
  return Number(major) * 1000 + Number(minor);
}
