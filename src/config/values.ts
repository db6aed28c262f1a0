// Readers for the values of options. Each takes text, or the typed value that a host application passes.
import { delimiter } from 'node:path';
import bytes from 'bytes';
import parseDuration from 'parse-duration';
import { asBoolean } from '../core/action/input/coerce.js';
import { type Tier, TIERS } from '../core/common/tiers.js';

export interface ValueKind<Value> {
  /** Completes "<option> must be ...". */
  readonly expected: string;
  /** For a list, what stands between its entries. */
  readonly separator?: string;
  /** Whether a host application may give a plain object. */
  readonly takesObject?: boolean;
  /** `undefined` for a value that is not of this kind. */
  read(given: unknown): Value | undefined;
}

/** Node's timers overflow past 24 days. */
const MAX_DURATION_MS = 2 ** 31 - 1;

const trimmed = (given: unknown): string => `${given as string}`.trim();

export const boolean: ValueKind<boolean> = { expected: 'true or false', read: asBoolean };

export const text: ValueKind<string> = { expected: 'text', read: trimmed };

/** Spaces at its ends count. */
export const verbatim: ValueKind<string> = { expected: 'text', read: String };

export function matching(pattern: RegExp, expected: string): ValueKind<string> {
  return { expected, read: (given) => (pattern.test(trimmed(given)) ? trimmed(given) : undefined) };
}

/** What a shell would act on is refused: the program would get it as plain text. */
export const command = matching(
  /^(?!~)("[^"$`]*"|'[^']*'|[^"'|&;<>$`\n](?<!\s~))+$/,
  "a program and its arguments. No shell reads it: for | & ; < > $ or ~, write sh -c '...'",
);

export const count: ValueKind<number> = {
  expected: 'a whole number, 0 or more',
  read: (given) => (/^\d{1,15}$/.test(trimmed(given)) ? Number(given) : undefined),
};

export const decimal: ValueKind<number> = {
  expected: 'a number, 0 or more',
  read: (given) => (/^\d{1,9}(\.\d{1,6})?$/.test(trimmed(given)) ? Number(given) : undefined),
};

export function oneOf<const Choice extends string>(...choices: readonly Choice[]): ValueKind<Choice> {
  return {
    expected: `one of ${choices.join(', ')}`,
    read: (given) => choices.find((choice) => choice === trimmed(given).toLowerCase()),
  };
}

/** `ce` is what the Community Edition is called. */
export const tier: ValueKind<Tier> = {
  expected: `one of ${TIERS.join(', ')}`,
  read: (given) => (trimmed(given).toLowerCase() === 'ce' ? 'free' : oneOf(...TIERS).read(given)),
};

/** In milliseconds. Text needs its unit, since "30" could be seconds or minutes. */
export const duration: ValueKind<number> = {
  expected: 'a duration such as 90s or 1h30m, of at most 24 days',
  read(given) {
    const hasUnits = /^(0|(\d+(\.\d+)?(ms|s|m|h|d))+)$/i.test(trimmed(given));
    const ms = typeof given === 'number' ? given : hasUnits ? parseDuration(trimmed(given)) : null;
    return ms !== null && ms >= 0 && ms <= MAX_DURATION_MS ? ms : undefined;
  },
};

export const size: ValueKind<number> = {
  expected: 'a size such as 500MB or 2GB',
  read(given) {
    const [, amount, prefix] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?b|b)?$/i.exec(trimmed(given)) ?? [];
    return amount === undefined ? undefined : (bytes.parse(prefix ? `${amount}${prefix}b` : amount) ?? undefined);
  },
};

export function aboveZero(kind: ValueKind<number>): ValueKind<number> {
  return { expected: `${kind.expected}, above 0`, read: (given) => kind.read(given) || undefined };
}

function listSplitBy(separator: string): ValueKind<readonly string[]> {
  return {
    expected: `a list separated by "${separator}"`,
    separator,
    read: (given) => (Array.isArray(given) ? given : trimmed(given).split(separator)).map(trimmed).filter(Boolean),
  };
}

export const list = listSplitBy(',');
export const folders = listSplitBy(delimiter);

/** An entry of any other shape could match nothing, and would leave on what it was meant to turn off. */
export const toolNames: ValueKind<readonly string[]> = {
  expected: 'action ids, tool names or domains, separated by commas',
  separator: list.separator,
  read(given) {
    const names = list.read(given);
    return names?.every((name) => /^[\w*]+(\.[\w*]+)?$/.test(name)) ? names : undefined;
  },
};

/** `team`, `team/` and `team/*` say the same. Separators alone are refused, since they would lift the limit. */
export const fullPaths: ValueKind<readonly string[]> = {
  expected: 'a comma-separated list of full paths such as team/app or team, not ids or URLs',
  separator: list.separator,
  read(given) {
    const paths = (list.read(given) ?? []).map((entry) => entry.replace(/^\/|\/\*{0,2}$|\.git$/g, ''));
    const isPath = (entry: string): boolean =>
      /\D/.test(entry) && entry.split('/').every((part) => /^\.?\w[\w.+-]*$/.test(part));
    return paths.every(isPath) && (paths.length > 0 || (given as string | string[]).length === 0) ? paths : undefined;
  },
};

/** Without its final slash. */
export const webUrl: ValueKind<string> = {
  expected: 'one http:// or https:// URL, with no user, password or query',
  read(given) {
    const url = URL.canParse(trimmed(given)) ? new URL(trimmed(given)) : undefined;
    const isPlain =
      url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search && !url.href.includes(',');
    return isPlain ? url.origin + url.pathname.replace(/\/+$/, '') : undefined;
  },
};

export function isLoopbackUrl(url: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(new URL(url).hostname);
}

/** The instance's root, whether or not it was written with a scheme or with `/api/v4`. */
export const instanceUrl: ValueKind<string> = {
  expected: webUrl.expected,
  read: (given) =>
    webUrl.read(trimmed(given).includes('://') ? given : `https://${trimmed(given)}`)?.replace(/\/api\/v4$/, ''),
};

export const webUrls: ValueKind<readonly string[]> = {
  expected: 'a comma-separated list of origins such as https://app.example.com',
  separator: list.separator,
  read(given) {
    const urls = list.read(given)?.map((entry) => webUrl.read(entry));
    return urls?.every((url) => url !== undefined) ? urls : undefined;
  },
};

export const redisUrl: ValueKind<string> = {
  expected: 'a URL such as redis://host:6379/0, or rediss:// for TLS, with any password percent-encoded',
  read(given) {
    const isPlain = /^rediss?:\/\/([^/?#%]|%[\dA-Fa-f]{2})+(\/\d*)?$/.test(trimmed(given));
    return isPlain && URL.canParse(trimmed(given)) ? trimmed(given) : undefined;
  },
};

export interface Address {
  readonly host: string;
  readonly port: number;
}

export const address: ValueKind<Address> = {
  expected: 'host:port, such as 127.0.0.1:8080, or :8080 for every interface',
  read(given) {
    const [, host, port] = /^(?:\[?([\w.:-]*?)\]?:)?(\d{1,5})$/.exec(trimmed(given)) ?? [];
    return port && Number(port) <= 65_535
      ? { host: host === '' ? '0.0.0.0' : (host ?? '127.0.0.1'), port: Number(port) }
      : undefined;
  },
};
