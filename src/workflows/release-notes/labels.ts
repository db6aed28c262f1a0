import type { MergeRequest } from '../../actions/entities/merge-request.js';
import { groupBy } from '../../core/action/index.js';

/** Labels that say what kind of change it is, in the order in which readers look for them. */
const KINDS = [
  /\bbreaking\b/i,
  /\bsecurity\b/i,
  /\b(features?|enhancements?)$/i,
  /\b(bugs?|bugfix|fix)$/i,
  /^(type|kind|changelog)\W/i,
  /\b(performance|docs|documentation|dependencies|maintenance|chore)$/i,
];

export interface LabelChooser {
  readonly order: string[];
  /** The first in `order` that it has. */
  readonly labelOf: (mergeRequest: MergeRequest) => string | undefined;
}

/** Unless the caller names the labels, those for a kind of change come first, and then the most used. */
export function labelChooser(merged: MergeRequest[], named: string[] = []): LabelChooser {
  const uses = groupBy(
    merged.flatMap(({ labels = [] }) => labels),
    (label) => label,
  );
  const rankOf = (label: string): number => [...KINDS, /^/].findIndex((kind) => kind.test(label));
  const used = [...uses].sort(([a, ofA], [b, ofB]) => rankOf(a) - rankOf(b) || ofB.length - ofA.length).map(([a]) => a);
  const spelt = named.flatMap((name) => used.filter((label) => label.toLowerCase() === name.trim().toLowerCase()));
  const order = named.length > 0 ? [...new Set(spelt)] : used;
  return { order, labelOf: ({ labels = [] }) => order.find((label) => labels.includes(label)) };
}
