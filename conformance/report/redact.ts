import { isObject } from '../wire/messages.js';

export const REDACTED = '[redacted]';
const SECRET_NAME =
  /(token|secret|pass(word|wd|phrase)|credential|authorization|cookie|(api|private|access|secret)[_-]?key)s?$/i;
const HARMLESS_NAME = /page_?token$/i;
const SHORTEST_SECRET = 8;

const PATTERNS = [
  /\bgl(pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|wt|soat|ffct)-[\w.-]{20,}/g, // GitLab's prefixed tokens
  /(?<=\bBearer )[\w.~+/=-]{16,}/g,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*?(?:PRIVATE KEY-----|$)/g,
  /(?<=:\/\/)[^\s/@]{1,512}(?=@)/g, // a user and password in a URL
  /(?<=[?&][\w-]{0,40}(token|signature|secret|credential|key|sig)=)[^\s&"'>]+/gi,
];

const isSecretName = (name: string): boolean => SECRET_NAME.test(name) && !HARMLESS_NAME.test(name);

/** A CI variable's value, or a part of `credentials`, may also be a word such as "production" that must stay elsewhere. */
type Secrecy = 'credential' | 'maybe';

/** Changes each text in a value, and says whether it stands under a telling name, at any depth. */
function mapTexts(value: unknown, change: (text: string, secrecy?: Secrecy) => string, secrecy?: Secrecy): unknown {
  if (typeof value === 'string') return change(value, secrecy);
  if (Array.isArray(value)) return value.map((each) => mapTexts(each, change, secrecy));
  if (!isObject(value)) return value;
  const secrecyOf = (name: string): Secrecy | undefined => {
    if (isSecretName(name)) return isObject(value[name]) || Array.isArray(value[name]) ? 'maybe' : 'credential';
    return name === 'value' && 'key' in value ? 'maybe' : secrecy;
  };
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [name, mapTexts(each, change, secrecyOf(name))]),
  );
}

/** A long text is cut short with an ellipsis, which may leave the start of a secret before it. */
function withoutStart(text: string, secret: string): string {
  const start = secret.slice(0, SHORTEST_SECRET);
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
    const cut = text.indexOf('…', at);
    if (cut < 0) break;
    if (secret.startsWith(text.slice(at, cut)))
      return text.slice(0, at) + REDACTED + withoutStart(text.slice(cut), secret);
  }
  return text;
}

/** Removes credentials: those that it was told of, those under a telling name, and those with a telling form. */
export class Redactor {
  private readonly known = new Set<string>();

  /** Learns the secrets among headers, environment variables or arguments, so as to know them in any other text. */
  learn(values: unknown): void {
    mapTexts(values, (text, secrecy) => {
      const secret = text.replace(/^(Bearer|Basic) /i, '');
      if (secrecy !== 'credential' || secret.length < SHORTEST_SECRET) return text;
      // Reports quote a server's text as JSON does.
      this.known.add(secret).add(JSON.stringify(secret).slice(1, -1));
      return text;
    });
  }

  /** Learns those of a command line: `--token SECRET`, `--token=SECRET` and `TOKEN=SECRET`. */
  learnFlags(argv: string[]): void {
    argv.forEach((word, i) => {
      const [name = '', value = word.startsWith('-') && argv[i + 1]] = word.split(/=(.*)/s);
      this.learn({ [name]: value });
    });
  }

  text(text: string): string {
    let rest = text;
    for (const secret of this.known) rest = withoutStart(rest.replaceAll(secret, REDACTED), secret);
    // A page_token in a link is a cursor that the server needs back.
    const hide = (found: string, ...tail: unknown[]): string => {
      const [at, whole] = tail.slice(-2) as [number, string];
      return whole.endsWith('page_token=', at) ? found : REDACTED;
    };
    return PATTERNS.reduce((each, pattern) => each.replace(pattern, hide), rest);
  }

  value<T>(value: T): T {
    return mapTexts(value, (text, secrecy) => (secrecy ? REDACTED : this.text(text))) as T;
  }
}
