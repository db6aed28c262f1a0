const TOKEN = /[A-Z]?[a-z]{1,6}|[A-Z]{1,3}|\d{1,3}|[!-/:-@[-`{-~]{1,2}|\n|\s{2,}/g;
/** Longer than any word: a hash or base64, whose letters form no syllables. */
const NOISE = /[A-Za-z\d+/]{40,}/g;

/** About what a tokenizer counts, and usually a little more. Hashes and text outside ASCII cost the most. */
export function estimateTokens(text: string): number {
  const beyondAscii = Buffer.byteLength(text) - text.length;
  const noise = text.match(NOISE)?.join('').length ?? 0;
  return (text.match(TOKEN)?.length ?? 0) + beyondAscii + Math.ceil(noise / 4);
}
