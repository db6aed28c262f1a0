// A model that edits a text which was cut, and writes it back, would erase the rest. So cuts are remembered.
import type { Invocation } from '../call/hook.js';
import type { Store } from '../ports/store.js';
import type { Cut } from '../result/size-cap.js';

const TTL_MS = 12 * 3600_000;
const MAX_PER_CALLER = 100;

/** Characters in a sample. */
const WINDOW = 64;
/** Where in the shown part samples are taken. An edit may spoil any one. */
const SAMPLE_PLACES = [0, 0.25, 0.5, 0.75, 1];
const MIN_LENGTH = 3 * WINDOW;

/** The store never holds GitLab's text, so a sample is a 32-bit hash. */
interface CutText {
  readonly shown: number;
  readonly total: number;
  readonly samples: readonly number[];
  /** Of the first characters that were not shown. */
  readonly unseen: number;
}

export async function rememberCutTexts(store: Store, callerId: string, cuts: readonly Cut[]): Promise<void> {
  const texts = cuts.flatMap(({ whole, offset }) =>
    typeof whole === 'string' && offset >= MIN_LENGTH ? describe(whole, offset) : [],
  );
  if (texts.length === 0) return;
  const latest = [...(await recall(store, callerId)), ...texts].slice(-MAX_PER_CALLER);
  await store.set(keyOf(callerId), JSON.stringify(latest), TTL_MS).catch(() => undefined);
}

/** What a write would do, if its input holds the shown part of a cut text without the rest. */
export async function cutTextDanger(store: Store, { input, call }: Invocation): Promise<string | undefined> {
  const written = longTextsIn(input);
  const cutTexts = written.length > 0 ? await recall(store, call.caller.id) : [];
  for (const text of written) {
    const candidates = cutTexts.filter(({ shown, total }) => text.length >= shown / 2 && text.length <= 2 * total);
    const held = heldBy(text, new Set(candidates.flatMap(({ samples, unseen }) => [...samples, unseen])));
    const cut = candidates.find(({ shown, total, samples, unseen }) => {
      const isCopy = samples.filter((sample) => held.has(sample)).length >= 2;
      // Repetitive text holds the unseen sample anyway, and then its length tells.
      return isCopy && (!held.has(unseen) || text.length < (shown + total) / 2);
    });
    if (cut)
      return `write a text of which you were shown only ${cut.shown} of ${cut.total} characters, and lose the rest (read that with continue_at first)`;
  }
  return undefined;
}

/** Ordinary calls go on while the store is down. */
async function recall(store: Store, callerId: string): Promise<CutText[]> {
  return JSON.parse((await store.get(keyOf(callerId)).catch(() => undefined)) ?? '[]') as CutText[];
}

function keyOf(callerId: string): string {
  return `cut-texts:${callerId}`;
}

function longTextsIn(value: unknown): string[] {
  if (typeof value === 'string') return value.length >= MIN_LENGTH / 2 ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(longTextsIn) : [];
}

function describe(whole: string, shown: number): CutText {
  const sampleAt = (start: number): number => {
    let sample = 0;
    forEachWindow(whole.slice(start, start + WINDOW), (hash) => (sample = hash));
    return sample;
  };
  return {
    shown,
    total: whole.length,
    samples: SAMPLE_PLACES.map((place) => sampleAt(Math.floor(place * (shown - WINDOW)))),
    unseen: sampleAt(Math.min(shown, whole.length - WINDOW)),
  };
}

function heldBy(text: string, samples: ReadonlySet<number>): Set<number> {
  const held = new Set<number>();
  if (samples.size > 0) forEachWindow(text, (hash) => samples.has(hash) && held.add(hash));
  return held;
}

const BASE = 0x01000193;
const BASE_TO_THE_WINDOW = Number(BigInt.asIntN(32, BigInt(BASE) ** BigInt(WINDOW)));

/** Rabin and Karp's rolling hash, of each run of `WINDOW` characters. */
function forEachWindow(text: string, visit: (hash: number) => unknown): void {
  let hash = 0;
  for (let end = 0; end < text.length; end++) {
    const leaving = end >= WINDOW ? Math.imul(text.charCodeAt(end - WINDOW), BASE_TO_THE_WINDOW) : 0;
    hash = (Math.imul(hash, BASE) + text.charCodeAt(end) - leaving) | 0;
    if (end >= WINDOW - 1) visit(hash);
  }
}
