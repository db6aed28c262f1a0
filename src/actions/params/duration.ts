// GitLab guesses at any text: it logs `1h30` as 31 hours, and takes an age of `6m` as six minutes. So a duration is
// read here, and sent in a form that has one meaning.
import { ActionError, DAY_MS, HOUR_MS, MINUTE_MS, type Param, quote, text } from '../../core/action/index.js';

const UNITS = {
  y: /^(y|yrs?|years?)$/i,
  mo: /^(mos?|months?)$/i,
  w: /^(w|wks?|weeks?)$/i,
  d: /^(d|days?)$/i,
  h: /^(h|hrs?|hours?)$/i,
  m: /^(m|mins?|minutes?)$/i,
  s: /^(s|secs?|seconds?)$/i,
};
type Unit = keyof typeof UNITS;

const UNIT_MS: Readonly<Record<Unit, number>> = {
  y: 365 * DAY_MS,
  mo: 30 * DAY_MS,
  w: 7 * DAY_MS,
  d: DAY_MS,
  h: HOUR_MS,
  m: MINUTE_MS,
  s: 1000,
};

const MAX_LENGTH = 100;

/** A number, its unit, and what joins it to the next. A comma before three digits may set off thousands. */
const PART = /(\d+(?:\.\d+|,\d\d?(?!\d))?|\.\d+)\s*([a-z]*)[\s,]*(?:and\s+)?/giy;

interface Part {
  readonly amount: number;
  readonly unit: Unit;
}

/** `undefined` where the text is no duration, or could be two. A lone `letters` could be minutes or months. */
function partsOf(typed: string, letters: RegExp): Part[] | undefined {
  if (typed.length > MAX_LENGTH) return undefined;
  const plain = typed.replace(/^PT(.+)/i, (_iso, time: string) => time.replace(/m/i, 'min'));
  const matches = [...plain.matchAll(PART)];
  if (matches.map(([whole]) => whole).join('') !== plain) return undefined;

  const parts: Part[] = [];
  for (const [, number = '', word = ''] of matches) {
    const followsHours = parts.at(-1)?.unit === 'h';
    const named = (Object.keys(UNITS) as Unit[]).find((unit) => UNITS[unit].test(word));
    const unit = !word && followsHours && /^[0-5]\d$/.test(number) ? 'm' : named;
    if (!unit || (letters.test(word) && !followsHours) || parts.some((part) => part.unit === unit)) return undefined;
    parts.push({ amount: Number(number.replace(',', '.')), unit });
  }
  return parts.length > 0 ? parts : undefined;
}

const written = (parts: Part[]): string => parts.map(({ amount, unit }) => `${amount}${unit}`).join('');
const isZero = (parts: Part[]): boolean => parts.every(({ amount }) => amount === 0);

function refuse(name: string, value: string, expected: string): never {
  throw new ActionError('input', `${name} must ${expected} (got ${quote(value)}).`);
}

/** Working time. An estimate may be zero, and time spent may be negative. */
export function workTime(use: 'estimate' | 'spent', description: string): Param<string, false> {
  return text(description).reading((value, _context, name) => {
    const [, sign, amount = ''] = /^([-−+]?)\s*(.*)$/s.exec(value.trim()) ?? [];
    const parts = partsOf(amount === '0' ? '0h' : amount, /^M$/);
    if (!parts || parts.some(({ unit }) => unit === 'y'))
      refuse(name, value, 'give each number one of the units mo, w, d, h or m (minutes), as in 1h30m');
    const isNegative = sign === '-' || sign === '−';
    if (use === 'estimate' && sign) refuse(name, value, 'be the whole estimate, with no sign');
    if (use === 'spent' && isZero(parts)) refuse(name, value, 'not be zero');
    return (isNegative ? '-' : '') + written(parts);
  });
}

/** Of an age such as `7d` or `2 weeks ago`. */
function partsOfAge(typed: string): Part[] | undefined {
  const parts = partsOf(
    typed
      .trim()
      .replace(/\s(ago|old)$/i, '')
      .trim(),
    /^m$/i,
  );
  return parts && !isZero(parts) ? parts : undefined;
}

/** In milliseconds, or `undefined` where the text is no age. */
export function lengthOfAge(typed: string): number | undefined {
  return partsOfAge(typed)?.reduce((sum, { amount, unit }) => sum + amount * UNIT_MS[unit], 0);
}

/** How old something must be. */
export function age(description: string): Param<string, false> {
  return text(description).reading((value, _context, name) => {
    const parts = partsOfAge(value);
    if (!parts) refuse(name, value, 'be an age above zero with its unit, such as 30 minutes, 12h, 7d, 6 months or 1y');
    return written(parts).replace('mo', 'month');
  });
}
