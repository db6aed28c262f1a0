/**
 * The index of the built-in actions, as JSON. Each build replaces this module with one that holds it, made from the very
 * declarations that it ships: see scripts/search/prebuilt.js. Run from source, the first search makes the index.
 */
export const INDEX_JSON: string | undefined = undefined;

/** The built-in actions without their code: see outlines.ts. */
export const OUTLINES: string | undefined = undefined;

/** By word, the stems of search's own vocabulary. Stemming that is much of the time that it takes to load. */
export const STEMS: ReadonlyMap<string, string> = new Map();

/** For each pattern of rewriting.ts, the texts of which it needs one to match, where that can be told. */
export const NEEDED_TEXTS: readonly (readonly string[] | null)[] = [];
