const TOKEN = /[A-Z]?[a-z]{1,6}|[A-Z]{1,3}|\d{1,3}|[!-/:-@[-`{-~]{1,2}|\n|\s{2,}/g;
/** Longer than any word: a hash or base64, whose letters form no syllables. */
const NOISE = /[A-Za-z\d+/]{40,}/g;

/** About what a tokenizer counts, and usually a little more. Hashes and text outside ASCII cost the most. */
export function estimateTokens(text: string): number {
  const beyondAscii = Buffer.byteLength(text) - text.length;
  // Random base64 measures 0.72 tokens a character.
  const noise = (text.match(NOISE) ?? []).reduce(
    (sum, run) => sum + Math.min(run.length / 4, run.length * 0.8 - count(run)),
    0,
  );
  return count(text) + beyondAscii + Math.ceil(noise);
}

function count(text: string): number {
  return text.match(TOKEN)?.length ?? 0;
}
