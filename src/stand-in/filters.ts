/** Narrows and orders a list by a request's parameters. */
import type { Json } from './json.js';
import { badParameter, oneOf, type RouteCall } from './route.js';

/** By parameter, whether a row has that value. Its keys are also the route's parameters. */
export type Matchers<Row> = Record<string, (row: Row, value: string, call: RouteCall) => boolean>;

export const namesIn = (matchers: object): string => Object.keys(matchers).join(' ');

/** A row must have every value of a parameter, and none of those under `not[…]`. */
export function where<Row>(call: RouteCall, rows: Row[], matchers: Matchers<Row>): Row[] {
  const tests = Object.entries(matchers).flatMap(([name, matches]) => {
    const valuesOf = (key: string): string[] => [(call.params[key] ?? []) as string[]].flat().map(String);
    return [
      ...valuesOf(name).map((value) => (row: Row) => matches(row, value, call)),
      ...valuesOf(`not[${name}]`).map((value) => (row: Row) => !matches(row, value, call)),
    ];
  });
  return rows.filter((row) => tests.every((test) => test(row)));
}

export const is =
  (field: string) =>
  (row: object, value: string): boolean =>
    String((row as Json)[field]) === value;

/** For a filter that `false` turns off. */
export const only =
  <Row>(test: (row: Row, call: RouteCall) => boolean) =>
  (row: Row, value: string, call: RouteCall): boolean =>
    value !== 'true' || test(row, call);

export const holds = (texts: unknown[], term: string): boolean =>
  texts.some((text) => typeof text === 'string' && text.toLowerCase().includes(term.toLowerCase()));

export const mentions =
  (...fields: string[]) =>
  (row: object, term: string): boolean =>
    holds(
      fields.map((field) => (row as Json)[field]),
      term,
    );

/** `<prefix>_after` and `<prefix>_before`, on the field `<prefix>_at`. */
export function period(prefix: string): Matchers<object> {
  const since = (row: object, value: string, name: string): number => {
    if (Number.isNaN(Date.parse(value))) badParameter(`${name} is invalid`);
    return Date.parse(String((row as Json)[`${prefix}_at`])) - Date.parse(value);
  };
  return {
    [`${prefix}_after`]: (row, value) => since(row, value, `${prefix}_after`) >= 0,
    [`${prefix}_before`]: (row, value) => since(row, value, `${prefix}_before`) <= 0,
  };
}

/** By `order_by`, whose default is the first of `keys`, and `sort`. Rows without a value come last. */
export function ordered<Row extends object>(call: RouteCall, rows: Row[], keys: string, usual = 'desc'): Row[] {
  const key = oneOf(call, 'order_by', keys.split(' ')) ?? keys.split(' ')[0] ?? '';
  const direction = (oneOf(call, 'sort', ['asc', 'desc']) ?? usual) === 'asc' ? 1 : -1;
  const valueOf = (row: Row): string | number => ((row as Json)[key] ?? '') as string | number;
  const keyed = rows.filter((row) => valueOf(row) !== '');
  keyed.sort((a, b) => direction * (Number(valueOf(a) > valueOf(b)) - Number(valueOf(a) < valueOf(b))));
  return [...keyed, ...rows.filter((row) => valueOf(row) === '')];
}
