import { isObject, type JsonObject } from '../common/json.js';
import { masked, REDACTED } from './secret-mask.js';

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

/** Where other objects embed what CI wrote. */
const CI_FIELDS = new Set(['deployable', 'head_pipeline', 'last_pipeline']);

/** A page token can look like a JWT, and is useless once changed. */
const OPAQUE_FIELDS = /(^|_)(page_token|cursor)$|Cursor$/;

/** A shorter string is no GitLab token, and may well be an ordinary word of the result. */
const MIN_TOKEN_LENGTH = 8;

const URL_USER = /^([a-z][a-z\d+.-]{0,20}:\/\/)(?!git@)[^/?#\s]+@/i;
const SECRET_QUERY_VALUE = /([?&][\w-]{0,40}(?:token|secret|key|password|signature|sig|credential)=)[^&#\s]+/gi;

export function withoutToken(text: string, token: string): string {
  return token.length >= MIN_TOKEN_LENGTH && text.includes(token) ? text.replaceAll(token, REDACTED) : text;
}

/** The removals that get a note, since the caller could not tell them from GitLab's own answer. */
export type Removal = 'own token' | 'variable value' | 'masked';

/** What one action says of its result. */
export interface SecretRules {
  /** The fields that this call is meant to return. */
  readonly revealed?: readonly string[];
  /** Its secret fields. */
  readonly declared?: readonly string[];
  /** All its text is masked as a job's log is. */
  readonly isCiOutput?: boolean;
}

/** A copy of a result without secret fields, variables' values, credentials in URLs, or the caller's own token. */
export function withoutSecrets(
  result: JsonObject,
  token: string,
  { revealed = [], declared = [], isCiOutput = false }: SecretRules = {},
  removed?: Set<Removal>,
): JsonObject {
  const cleanText = (text: string, name: string, masks: boolean): string => {
    const tokenless = withoutToken(text, token);
    if (tokenless !== text) removed?.add('own token');
    const plain = name.endsWith('url') ? cleanUrl(tokenless) : tokenless;
    const cleaned = masks ? masked(plain) : plain;
    if (cleaned !== tokenless) removed?.add('masked');
    return cleaned;
  };
  const clean = (value: unknown, name: string, masks: boolean): unknown => {
    if (typeof value === 'string') return cleanText(value, name, masks);
    if (Array.isArray(value)) return value.map((item) => clean(item, name, masks));
    if (!isObject(value) || value instanceof Date) return value;
    const copy: JsonObject = {};
    for (const key of Object.keys(value)) {
      // Custom attributes have the shape of variables, and are plain labels.
      const isValue = key === 'value' && 'key' in value && name !== 'custom_attributes';
      const isHidden = (isValue || SECRET_FIELDS.has(key) || declared.includes(key)) && !revealed.includes(key);
      if (isHidden && isValue) removed?.add('variable value');
      if (key === '__proto__' || isHidden) continue;
      const isBase64 = key === 'content' && value.encoding === 'base64';
      const isCiText =
        (masks || CI_FIELDS.has(key)) && !revealed.includes(key) && !isBase64 && !OPAQUE_FIELDS.test(key);
      copy[key] = clean(value[key], key, isCiText);
    }
    return copy;
  };
  return clean(result, '', isCiOutput) as JsonObject;
}

export function removalNotes(removed: ReadonlySet<Removal>, canReveal: boolean): string[] {
  const notes: string[] = [];
  if (removed.has('own token'))
    notes.push(`The text holds the GitLab token in use, shown as ${REDACTED}. Writing it back would change that part.`);
  if (removed.has('masked')) notes.push(`What may be a secret is shown as ${REDACTED}. Do not write that back.`);
  if (removed.has('variable value') && canReveal) notes.push('Values are left out. reveal: true shows them.');
  return notes;
}

function cleanUrl(url: string): string {
  return url.replace(URL_USER, `$1${REDACTED}@`).replace(SECRET_QUERY_VALUE, `$1${REDACTED}`);
}
