import { ActionError } from '../../core/action/index.js';

/**
 * Takes either alphabet, with or without padding, line breaks or a `data:` prefix. Node's decoder skips whatever it
 * does not understand, so the bytes count only if they encode back to what was given.
 */
export function decodeBase64(given: string, param: string): Buffer {
  const lines = given
    .trim()
    .replace(/^data:[^,]{0,200};base64,/i, '')
    .split(/[\r\n]+/);
  const groups = lines
    .map((line) => line.trim())
    .join('')
    .split(/[ \t]+/);
  const text = groups.join('').replace(/(?<=[^=])={1,2}$/, '');
  const bytes = Buffer.from(text, 'base64');
  // A space inside a group of four is prose, or a "+" that was lost on the way.
  const isSpacedEvenly = groups.slice(0, -1).every((group) => group.length % 4 === 0);
  if (isSpacedEvenly && bytes.toString('base64url') === text.replaceAll('+', '-').replaceAll('/', '_')) return bytes;
  throw new ActionError(
    'input',
    `${param} is not valid base64, or is cut short. Encode the whole content, even plain text.`,
  );
}
