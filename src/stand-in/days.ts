/** Times counted from now, so that what is due or idle stays so. */
const DAY_MS = 86_400_000;

export const daysAgo = (days: number): string => new Date(Date.now() - days * DAY_MS).toISOString();

export const daysSince = (time: string): number => (Date.now() - Date.parse(time)) / DAY_MS;

/** The date, without a time, that many days after today. */
export const dayAt = (days = 0): string => daysAgo(-days).slice(0, 10);
