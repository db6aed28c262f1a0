import { isObject, type JsonObject } from '../common/json.js';

/** Removed from every result, so that an action that declares no `secrets`, such as a host's, leaks none of these. */
const SECRET_FIELDS = new Set([
  'custom_headers',
  'invite_token',
  'password',
  'runners_token',
  'secret',
  'token',
  'url_variables',
]);

export const REDACTED = '[REDACTED]';

/** A shorter string is no GitLab token, and may well be an ordinary word of the result. */
const MIN_TOKEN_LENGTH = 8;

const URL_USER = /^([a-z][a-z\d+.-]{0,20}:\/\/)(?!git@)[^/?#\s]+@/i;
const SECRET_QUERY_VALUE = /([?&][\w-]{0,40}(?:token|secret|key|password|signature|sig|credential)=)[^&#\s]+/gi;

export function withoutToken(text: string, token: string): string {
  return token.length >= MIN_TOKEN_LENGTH && text.includes(token) ? text.replaceAll(token, REDACTED) : text;
}

/** The removals that get a note, since the caller could not tell them from GitLab's own answer. */
export type Removal = 'own token' | 'variable value';

/**
 * A copy of a result without secret fields, variables' values, passwords in URLs, or the caller's own token.
 * `revealed` names the fields that this call is meant to return, and `declared` the secret ones of its action.
 */
export function withoutSecrets(
  result: JsonObject,
  token: string,
  revealed: readonly string[],
  removed?: Set<Removal>,
  declared: readonly string[] = [],
): JsonObject {
  const clean = (value: unknown, name: string): unknown => {
    if (typeof value === 'string') {
      const text = name.endsWith('url') ? cleanUrl(value) : value;
      const cleaned = withoutToken(text, token);
      if (cleaned !== text) removed?.add('own token');
      return cleaned;
    }
    if (Array.isArray(value)) return value.map((item) => clean(item, name));
    if (!isObject(value) || value instanceof Date) return value;
    const copy: JsonObject = {};
    for (const key of Object.keys(value)) {
      // Custom attributes have the shape of variables, and are plain labels.
      const isValue = key === 'value' && 'key' in value && name !== 'custom_attributes';
      const isHidden = (isValue || SECRET_FIELDS.has(key) || declared.includes(key)) && !revealed.includes(key);
      if (isHidden && isValue) removed?.add('variable value');
      if (key !== '__proto__' && !isHidden) copy[key] = clean(value[key], key);
    }
    return copy;
  };
  return clean(result, '') as JsonObject;
}

export function removalNotes(removed: ReadonlySet<Removal>, canReveal: boolean): string[] {
  const notes: string[] = [];
  if (removed.has('own token'))
    notes.push(`The text holds the GitLab token in use, shown as ${REDACTED}. Writing it back would change that part.`);
  if (removed.has('variable value') && canReveal) notes.push('Values are left out. reveal: true shows them.');
  return notes;
}

function cleanUrl(url: string): string {
  return url.replace(URL_USER, '$1').replace(SECRET_QUERY_VALUE, `$1${REDACTED}`);
}
