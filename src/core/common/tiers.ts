/** From the lowest. */
export const TIERS = ['free', 'premium', 'ultimate'] as const;

export type Tier = (typeof TIERS)[number];

/** False unless the operator has said which tier GitLab has. */
export function isAboveTier(needed: Capitalize<Tier> | undefined, present: Tier | undefined): boolean {
  return !!needed && !!present && TIERS.indexOf(needed.toLowerCase() as Tier) > TIERS.indexOf(present);
}
