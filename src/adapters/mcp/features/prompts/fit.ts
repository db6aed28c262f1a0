import { cutAt, fenced } from '../../../../core/common/text.js';
import { estimateTokens } from '../../../../core/result/tokens.js';

/** The start of each text, so that together they take at most `budget` tokens. What short ones leave goes to the others. */
export function fitTogether(texts: readonly string[], budget: number): string[] {
  const fitted = [...texts];
  const bySize = texts.map((text, index) => ({ text, index, size: sizeOf(text) })).sort((a, b) => a.size - b.size);
  let left = budget;
  for (const [done, { text, index, size }] of bySize.entries()) {
    const share = Math.floor(left / (texts.length - done));
    if (size > share) fitted[index] = startOf(text, share);
    left -= Math.min(size, share);
  }
  return fitted;
}

/** With its fence, which grows with the backticks in it. */
function sizeOf(text: string): number {
  return estimateTokens(fenced(text));
}

/** Whole lines, so that no row is half there, unless that would waste most of the room. */
function startOf(text: string, tokens: number): string {
  let [fits, over] = [0, text.length];
  while (over - fits > 1) {
    const middle = (fits + over) >>> 1;
    if (sizeOf(text.slice(0, middle)) <= tokens) fits = middle;
    else over = middle;
  }
  const lineEnd = text.lastIndexOf('\n', fits);
  return cutAt(text, lineEnd > fits / 2 ? lineEnd : fits);
}
