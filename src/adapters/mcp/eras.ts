/** `legacy` is 2025-03-26 to 2025-11-25, and `modern` 2026-07-28. */
export type Era = 'legacy' | 'modern';

export const MODERN_REVISION = '2026-07-28';
