// One edit of one text.
import { ActionError, fenced } from '../../core/action/index.js';
import { hunkOf, linesAt, nearestTo } from './excerpts.js';
import { firstOf, matchesIn, sizeAfter, spliced, splicesIn } from './match.js';

export const MAX_FILE_MB = 10;
export const MAX_FILE_BYTES = MAX_FILE_MB * 1024 * 1024;

const MAX_MATCHES = 100_000;
const MATCHES_SHOWN = 3;

export interface TextEdit {
  readonly old_text: string;
  readonly new_text: string;
  readonly replace_all?: boolean;
}

export function refusal(reason: string, details?: string): ActionError {
  return new ActionError('input', `Nothing was written. ${reason}${details ? `\n${fenced(details)}` : ''}`);
}

/** `where` names the edit and its file in an error. */
export function replaced(content: Buffer, edit: TextEdit, where: string): { content: Buffer; hunks: string[] } {
  const { old_text, new_text, replace_all } = edit;
  const matches = firstOf(matchesIn(content, old_text), MATCHES_SHOWN);
  if (matches.length === 0) {
    const nearest = nearestTo(content, old_text);
    const reason = `${where}: old_text was not found. It must match exactly, white space included.`;
    throw nearest ? refusal(`${reason} The nearest lines:`, linesAt(content, nearest)) : refusal(reason);
  }
  if (matches.length > 1 && !replace_all) {
    throw refusal(
      `${where}: old_text matches more than once. Add the text around it, or set replace_all. The first matches:`,
      [...new Set(matches.map((match) => linesAt(content, match)))].join('\n--\n'),
    );
  }

  const splices = firstOf(splicesIn(content, old_text, new_text), MAX_MATCHES + 1);
  if (splices.length > MAX_MATCHES) throw refusal(`${where}: old_text matches more than ${MAX_MATCHES} times.`);
  if (sizeAfter(content, splices) > MAX_FILE_BYTES) throw refusal(`${where}: it would grow past ${MAX_FILE_MB} MB.`);
  const hunks = splices.slice(0, MATCHES_SHOWN).map((splice) => hunkOf(content, splice));
  if (splices.length > MATCHES_SHOWN) hunks.push(`(${splices.length - MATCHES_SHOWN} more matches replaced)`);
  return { content: spliced(content, splices), hunks };
}
