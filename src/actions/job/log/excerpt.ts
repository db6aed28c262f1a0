import { estimateTokens } from '../../../core/action/index.js';
import type { LogLine } from './cleaner.js';
import { numbered } from './read-log.js';

/** The best of the ranked lines that fit, in the log's order. The first two are always shown. */
export function excerptOf(ranked: readonly LogLine[], tokens: number): string {
  const kept: LogLine[] = [];
  for (const { text, ...place } of ranked) {
    const line = { ...place, text: text.replace(/\s{3,}/g, '  ').replace(/([=_~^*.─-])\1{4,}/g, '$1$1$1') };
    const cost = estimateTokens(`${numbered(line)}\n`);
    if (cost > tokens && kept.length >= 2) continue;
    tokens -= cost;
    kept.push(line);
  }
  return kept
    .sort((a, b) => a.number - b.number)
    .map(numbered)
    .join('\n');
}
