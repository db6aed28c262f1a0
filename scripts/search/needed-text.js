// What a text must contain for a pattern to match it, so that search need not compile the pattern to rule it out.
import { parseRegExpLiteral } from '@eslint-community/regexpp';

/** Texts in lower case, of which every subject that matches has one. Null if none can be told. */
export const neededBy = (pattern) => neededIn(parseRegExpLiteral(pattern).pattern);

function neededIn(node) {
  if (node.type === 'Quantifier') return node.min > 0 ? neededIn(node.element) : null;
  if (node.type === 'Character') return [String.fromCharCode(node.value).toLowerCase()];
  if (!node.alternatives || node.negate) return null;
  const each = node.alternatives.map(({ elements }) => neededInSequence(elements));
  return each.includes(null) ? null : [...new Set(each.flat())];
}

/** Every part of a sequence is needed, so the one that the fewest texts have will do. */
function neededInSequence(elements) {
  const parts = [];
  for (const [at, element] of elements.entries()) {
    const goesOn = element.type === 'Character' && elements[at - 1]?.type === 'Character';
    parts.push(goesOn ? [parts.pop()[0] + neededIn(element)[0]] : neededIn(element));
  }
  return parts.filter(Boolean).sort((a, b) => commonness(a) - commonness(b))[0] ?? null;
}

/** Letters and spaces are in most texts, and signs in few. */
const commonness = (texts) => texts.reduce((sum, text) => sum + 4 ** -text.replace(/[^a-z ]/g, '...').length, 0);
