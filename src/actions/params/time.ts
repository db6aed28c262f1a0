// GitLab guesses at any text where it wants a time, and reads some spellings day first. So only ISO 8601 is sent.
import { ActionError, type Param, quote, text } from '../../core/action/index.js';
import { lengthOfAge } from './duration.js';

const ISO_8601 =
  /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d)(?::?(\d\d)(?::?(\d\d(?:\.\d+)?))?)? ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/i;
const FORMS = 'a date, written YYYY-MM-DD, or an ISO 8601 time such as 2025-01-31T09:00:00Z';

/** Milliseconds since 1970, or `NaN` for what is no real time. Without a zone it is UTC, as it is for GitLab. */
export function timestampOf(time: string): number {
  const [, year, month, day, hour = '00', minute = '00', second = '00', zoneHours = '+00', zoneMinutes = '00'] =
    ISO_8601.exec(time) ?? [];
  const date = `${year}-${month}-${day}`;
  // Date rolls 30 February over into March.
  if (!new Date(date).toJSON()?.startsWith(date)) return NaN;
  return Date.parse(`${date}T${hour}:${minute}:${second}${zoneHours}:${zoneMinutes}`);
}

const isTime = (given: string): boolean => !Number.isNaN(timestampOf(given));

/** A date or a time. */
export function time(description?: string): Param<string, false> {
  return text(description).reading((value, _context, name) => {
    if (isTime(value.trim())) return value.trim();
    throw new ActionError('input', `${name} must be ${FORMS} (got ${quote(value)}).`);
  });
}

/** For a filter on what has happened. It also takes an age, such as `7d`, for which the action gets the time. */
export function pastTime(description?: string): Param<string, false> {
  return text(description)
    .reading((value, _context, name) => {
      if (isTime(value.trim()) || lengthOfAge(value) !== undefined) return value.trim();
      throw new ActionError(
        'input',
        `${name} must be ${FORMS}, or an age such as 12h, 7d or 2 weeks (got ${quote(value)}).`,
      );
    })
    .resolving((value, { call }) => {
      const age = lengthOfAge(value);
      return Promise.resolve(age === undefined ? value : new Date(Math.max(call.clock.now() - age, 0)).toISOString());
    });
}

export const expiryTime = time('YYYY-MM-DD or ISO 8601');
