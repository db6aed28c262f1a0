import { isObject, type JsonObject } from '../json.js';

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

const URL_USER = /^([a-z][a-z\d+.-]{0,20}:\/\/)(?!git@)[^/\s]+@/i;
const SECRET_QUERY_VALUE = /([?&][\w-]{0,40}(?:token|secret|key|password|signature|sig|credential)=)[^&#\s]+/gi;

export function withoutToken(text: string, token: string): string {
  return token.length >= MIN_TOKEN_LENGTH && text.includes(token) ? text.replaceAll(token, REDACTED) : text;
}

/**
 * A copy of a result without secret fields, variables' values, passwords in URLs, or the caller's own token.
 * `revealed` names the fields that this call is meant to return.
 */
export function withoutSecrets(result: JsonObject, token: string, revealed: readonly string[]): JsonObject {
  const clean = (value: unknown, name: string): unknown => {
    if (typeof value === 'string') return withoutToken(name.endsWith('url') ? cleanUrl(value) : value, token);
    if (Array.isArray(value)) return value.map((item) => clean(item, name));
    if (!isObject(value) || value instanceof Date) return value;
    const copy: JsonObject = {};
    for (const key of Object.keys(value)) {
      const isSecret = SECRET_FIELDS.has(key) || (key === 'value' && 'key' in value);
      if (key !== '__proto__' && (!isSecret || revealed.includes(key))) copy[key] = clean(value[key], key);
    }
    return copy;
  };
  return clean(result, '') as JsonObject;
}

function cleanUrl(url: string): string {
  return url.replace(URL_USER, '$1').replace(SECRET_QUERY_VALUE, `$1${REDACTED}`);
}
