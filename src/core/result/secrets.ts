import type { JsonObject } from '../common/json.js';
import { nameRole } from './roles.js';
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
  const mayHold = token.length >= MIN_TOKEN_LENGTH && text.length >= token.length;
  return mayHold && text.includes(token) ? text.replaceAll(token, REDACTED) : text;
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
  /** Roles are named on the same walk. */
  readonly namesRoles?: boolean;
}

/** A copy of a result without secret fields, variables' values, credentials in URLs, or the caller's own token. */
export function withoutSecrets(
  result: JsonObject,
  token: string,
  rules: SecretRules = {},
  removed?: Set<Removal>,
): JsonObject {
  return new Cleaner(token, rules, removed).value(result, '', rules.isCiOutput === true) as JsonObject;
}

class Cleaner {
  constructor(
    private readonly token: string,
    private readonly rules: SecretRules,
    private readonly removed?: Set<Removal>,
  ) {}

  value(value: unknown, name: string, masks: boolean): unknown {
    if (typeof value === 'string') return this.text(value, name, masks);
    if (typeof value !== 'object' || value === null || value instanceof Date) return value;
    if (Array.isArray(value)) return value.map((item) => this.value(item, name, masks));
    const object = value as JsonObject;
    const copy: JsonObject = {};
    for (const key of Object.keys(object)) {
      if (this.isHidden(key, object, name)) continue;
      const child = object[key];
      copy[key] = this.value(child, key, (masks || CI_FIELDS.has(key)) && this.mayMask(key, object));
      if (typeof child === 'number' && this.rules.namesRoles) nameRole(copy, object, key);
    }
    return copy;
  }

  private isHidden(key: string, object: JsonObject, objectName: string): boolean {
    // Custom attributes have the shape of variables, and are plain labels.
    const isValue = key === 'value' && 'key' in object && objectName !== 'custom_attributes';
    if (!isValue && !SECRET_FIELDS.has(key) && !this.rules.declared?.includes(key)) return key === '__proto__';
    if (this.rules.revealed?.includes(key)) return false;
    if (isValue) this.removed?.add('variable value');
    return true;
  }

  private mayMask(key: string, object: JsonObject): boolean {
    const isBase64 = key === 'content' && object.encoding === 'base64';
    return !this.rules.revealed?.includes(key) && !isBase64 && !OPAQUE_FIELDS.test(key);
  }

  private text(text: string, name: string, masks: boolean): string {
    const tokenless = withoutToken(text, this.token);
    if (tokenless !== text) this.removed?.add('own token');
    const plain = name.endsWith('url') ? cleanUrl(tokenless) : tokenless;
    const cleaned = masks ? masked(plain) : plain;
    if (cleaned !== tokenless) this.removed?.add('masked');
    return cleaned;
  }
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
