import { isObject } from '../wire/messages.js';

const REDACTED = '[redacted]';
const SECRET_NAME = /(token|secret|password|passwd|credentials?|authorization|(api|private|access)[_-]?key)$/i;
const HARMLESS_NAME = /page_?token$/i;
const SHORTEST_SECRET = 8;

const PATTERNS = [
  /\bgl[a-z]{1,6}-[\w.-]{20,}/g, // GitLab's prefixed tokens
  /(?<=:\/\/)[^\s/@]{1,512}(?=@)/g, // a user and password in a URL
  /(?<=[?&][\w-]{0,40}(token|signature|secret|credential|key|sig)=)[^\s&"'>]+/gi,
];

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name) && !HARMLESS_NAME.test(name);

/** Removes credentials: those that it was told of, those under a telling name, and those with a telling form. */
export class Redactor {
  private readonly known = new Set<string>();

  /** Learns the secrets among headers or environment variables. */
  learn(values: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(values)) {
      if (typeof value !== 'string' || !(isSecretName(name) || name === 'cookie')) continue;
      const secret = value.replace(/^(Bearer|Basic) /i, '');
      if (secret.length >= SHORTEST_SECRET) this.known.add(secret);
    }
  }

  text(text: string): string {
    let rest = text;
    for (const secret of this.known) rest = rest.replaceAll(secret, REDACTED);
    // A page_token in a link is a cursor that the server needs back.
    const hide = (found: string, ...tail: unknown[]): string => {
      const [at, whole] = tail.slice(-2) as [number, string];
      return whole.endsWith('page_token=', at) ? found : REDACTED;
    };
    return PATTERNS.reduce((each, pattern) => each.replace(pattern, hide), rest);
  }

  value<T>(value: T): T {
    if (typeof value === 'string') return this.text(value) as T;
    if (Array.isArray(value)) return value.map((each: unknown) => this.value(each)) as T;
    if (!isObject(value)) return value;
    const isSecret = (name: string): boolean => isSecretName(name) || (name === 'value' && 'key' in value); // a CI variable
    const entries = Object.entries(value).map(([name, each]) => [
      name,
      typeof each === 'string' && isSecret(name) ? REDACTED : this.value(each),
    ]);
    return Object.fromEntries(entries) as T;
  }
}
