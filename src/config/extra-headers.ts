import { isObject } from '../core/common/json.js';
import type { ValueKind } from './values.js';

const NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const VALUE = /^[\x20-\x7e]+$/;

/** These frame the request, or say whose it is. */
const OUR_OWN =
  /^(host|connection|content-(length|type)|transfer-encoding|accept-encoding|(private|job|runner)-token)$/;

/** By name, in lower case. An env file has no line breaks, so there several headers are written as JSON. */
export const extraHeaders: ValueKind<Readonly<Record<string, string>>> = {
  expected:
    'one "Name: value" a line, or a JSON object of texts, with each name once and none that the server sets itself, such as Host or Private-Token',
  takesObject: true,
  read(given) {
    const entries = entriesOf(given)?.map(([name, value]): [string, string] => [
      name.trim().toLowerCase(),
      typeof value === 'string' ? value.trim() : '',
    ]);
    if (!entries?.every(([name, value]) => NAME.test(name) && !OUR_OWN.test(name) && VALUE.test(value)))
      return undefined;
    return new Map(entries).size === entries.length ? Object.fromEntries(entries) : undefined;
  },
};

function entriesOf(given: unknown): [string, unknown][] | undefined {
  if (isObject(given)) return Object.entries(given);
  const text = String(given).trim();
  if (!text.startsWith('{')) {
    const lines = text.split('\n').filter((line) => line.trim());
    return lines.map((line) => line.split(/:(.*)/s, 2) as [string, unknown]);
  }
  try {
    return entriesOf(JSON.parse(text));
  } catch {
    return undefined;
  }
}
