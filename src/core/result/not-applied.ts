// GitLab answers with success where it has dropped a value: for the user's role, the licence, or its version.
import type { Params, ParamSpec } from '../action/input/param.js';
import { isObject, type JsonObject, objectsIn } from '../common/json.js';
import { quote } from '../common/text.js';
import { DAY_MS } from '../common/time.js';
import { describeRequirement } from '../gitlab/edition.js';
import type { View } from './view.js';

/** A write as it was sent. */
export interface Write {
  readonly params: Params;
  readonly show?: View;
  readonly input: JsonObject;
  /** It changes an object. A new one also gets defaults, such as reviewers and a template's text. */
  readonly isUpdate: boolean;
}

/** Where a reply shows a parameter, and how to tell that it took. */
interface Echo {
  readonly field: string;
  /** The part of the field that is compared and shown. */
  stored(value: unknown): unknown;
  took(asked: unknown, stored: unknown, write: Write): boolean;
}

/** GitLab rewrites these (`red`, `+1`, a URL's password), or shows something else under their names. */
const NOT_COMPARED = /^(color|emoji|line_type|should_remove_source_branch)$|url$/;

/** Parameters that GitLab's replies call something else, on every route. */
const RENAMED: Readonly<Record<string, string>> = {
  new_name: 'name',
  state_event: 'state',
  remove_source_branch: 'force_remove_source_branch',
};

/** Choices that a reply words otherwise. GitLab stores `is_blocked_by` as `blocks`, with the two issues swapped. */
const REWORDED = new Map([
  ['close', 'closed'],
  ['reopen', 'opened'],
  ['activate', 'active'],
  ['is_blocked_by', 'blocks'],
]);

/** GitLab refuses or keeps a text this long, and comparing it would only cost time. */
const MAX_TEXT_COMPARED = 10_000;

/** A warning that names each parameter that the reply contradicts, if there is one. It repeats no free text. */
export function notApplied(write: Write, reply: JsonObject): string | undefined {
  // Quick actions may change any field.
  if (write.input.quick_actions === true) return undefined;
  // A bare status is not the object.
  if (Object.keys(reply).every((key) => key === 'status' || key === 'message')) return undefined;
  const differences = Object.entries(write.input).flatMap(([name, asked]) => {
    const spec = write.params[name]?.spec;
    return (spec && asked !== undefined && differenceIn(name, spec, write, reply)) || [];
  });
  if (differences.length === 0) return undefined;
  return `GitLab accepted the request, but did not apply all of it: ${differences.join('; ')}.`;
}

function differenceIn(name: string, spec: ParamSpec, write: Write, reply: JsonObject): string | undefined {
  const asked = write.input[name];
  const echo = echoOf(spec.sendAs ?? name, spec, reply);
  if (!echo) return undefined;
  const needs = (spec.needs ?? []).filter(({ onlyFor }) => onlyFor?.includes(asked) ?? true);
  const reason = needs.length > 0 ? ` (it needs ${needs.map(describeRequirement).join(' and ')})` : '';

  if (reply[echo.field] === undefined) {
    // Most parameters are in no reply. These are, wherever GitLab has them.
    const isExpected =
      needs.some(({ tier }) => tier) ||
      spec.repliedAs !== undefined ||
      name.endsWith('_events') ||
      write.show?.some((path) => path.split('.')[0] === echo.field);
    return isExpected && !isNothing(asked) ? `${name} is not in the reply, so it was ignored${reason}` : undefined;
  }
  const stored = echo.stored(reply[echo.field]);
  if (echo.took(asked, stored, write)) return undefined;
  const isFreeText = typeof stored === 'string' && !spec.enum && !isTime(stored);
  const outcome = stored === null ? 'is not set' : isFreeText ? 'has another text' : `is ${quote(stored)}`;
  const wanted = isFreeText || (typeof asked === 'string' && !spec.enum) ? '' : ` ${quote(asked)} was asked, and`;
  return `${name}${wanted && `:${wanted} ${echo.field}`} ${outcome}${reason || reasonFor(name, asked, stored)}`;
}

function reasonFor(name: string, asked: unknown, stored: unknown): string {
  if (!/_ids?$/.test(name) || isNothing(asked)) return '';
  const keptOne = itemsOf(asked).length > 1 && itemsOf(stored).length === 1;
  return ` (${keptOne ? 'more than one needs GitLab Premium; ' : ''}GitLab drops an id that is unknown or not allowed here)`;
}

/** By GitLab's conventions, unless the parameter declares `repliedAs`. */
function echoOf(sent: string, spec: ParamSpec, reply: JsonObject): Echo | undefined {
  if (spec.repliedAs === null || spec.sendAs === null || spec.secret) return undefined;
  if (spec.repliedAs) return plain(spec.repliedAs);
  // Text that GitLab cannot do without is never ignored, and is often respelled: a ref, a slug, an emoji's name.
  if (NOT_COMPARED.test(sent) || spec.type === 'object' || (spec.required && spec.type === 'string' && !spec.enum))
    return undefined;

  if (sent === 'add_labels') return { field: 'labels', stored: namesIn, took: hasAll };
  if (sent === 'remove_labels') return { field: 'labels', stored: namesIn, took: hasNone };

  const [, right] = /^allowed_to_(\w+)$/.exec(sent) ?? [];
  if (right) return { field: `${right}_access_levels`, stored: granteesIn, took: hasGrants };
  if (sent.endsWith('_access_level') && spec.type === 'integer')
    return { field: `${sent}s`, stored: (levels) => objectsIn(levels).map((row) => row.access_level), took: hasAll };

  const [, thing, plural] = /^(\w+)_id(s?)$/.exec(sent) ?? [];
  if (thing && plural) return { field: `${thing}s`, stored: (rows) => itemsOf(rows).map(idOf), took: hasExactly };
  if (thing) return { field: sent in reply ? sent : thing, stored: idOf, took: isSameId };

  if (spec.items) return spec.items.spec.members ? undefined : { field: sent, stored: namesIn, took: hasExactly };
  const field = RENAMED[sent] ?? sent;
  return spec.enum ? { ...plain(field), took: isSameChoice } : plain(field);
}

const plain = (field: string): Echo => ({ field, stored: (value) => value, took: isSame });

/** `0` and `[0]` unset an id. */
const isNothing = (value: unknown): boolean => itemsOf(value).every((item) => !item);

const itemsOf = (value: unknown): unknown[] => [value ?? []].flat();

const idOf = (value: unknown): unknown => (isObject(value) ? value.id : value);

const namesIn = (rows: unknown): unknown[] =>
  itemsOf(rows).map((row) => (isObject(row) ? (row.name ?? row.title) : row));

/** GitLab splits a list of names at commas. */
function keysOf(value: unknown): Set<string> {
  const names = itemsOf(value).flatMap((item) => String(item).split(','));
  return new Set(names.map((name) => name.trim().toLowerCase()).filter(Boolean));
}

function hasAll(asked: unknown, stored: unknown): boolean {
  const kept = keysOf(stored);
  return [...keysOf(asked)].every((key) => kept.has(key));
}

function hasNone(asked: unknown, stored: unknown): boolean {
  const kept = keysOf(stored);
  return ![...keysOf(asked)].some((key) => kept.has(key));
}

function hasExactly(asked: unknown, stored: unknown, { isUpdate, input }: Write): boolean {
  const wanted = itemsOf(asked).filter(Boolean);
  if (asked === input.labels && (input.add_labels ?? input.remove_labels))
    return hasAll(wanted, [stored, input.remove_labels ?? []].flat());
  return hasAll(wanted, stored) && (!isUpdate || hasAll(stored, wanted));
}

/** A path or a username in place of an id cannot be compared. */
function isSameId(asked: unknown, stored: unknown): boolean {
  return !/^\d+$/.test(String(asked)) || Number(asked) === Number(stored);
}

const GRANTEES = ['user_id', 'group_id', 'deploy_key_id', 'access_level'];

/** An entry for a user, a group or a key also has an access level, which means nothing. */
function granteeOf(entry: JsonObject): JsonObject {
  const kind = GRANTEES.find((name) => typeof entry[name] === 'number');
  return kind ? { [kind]: entry[kind] } : {};
}

const granteesIn = (levels: unknown): JsonObject[] =>
  objectsIn(levels).map((row) => ({ id: row.id, ...granteeOf(row) }));

function hasGrants(asked: unknown, stored: unknown): boolean {
  const rows = objectsIn(stored);
  return objectsIn(asked).every((entry) =>
    entry._destroy
      ? rows.every(({ id }) => id !== entry.id)
      : rows.some((row) => Object.entries(granteeOf(entry)).every(([kind, id]) => row[kind] === id)),
  );
}

function isSameChoice(asked: unknown, stored: unknown): boolean {
  return typeof stored === 'string'
    ? [asked, REWORDED.get(asked as string)].includes(stored.toLowerCase())
    : stored !== null;
}

function isSame(asked: unknown, stored: unknown, { isUpdate }: Write): boolean {
  if (asked === stored || (asked === '' && !isUpdate)) return true;
  if (stored === null) return asked === false || (typeof asked === 'string' && asked.trim() === '');
  // A field of another type only shares the name.
  if (typeof asked !== typeof stored) return true;
  return typeof asked === 'string' && isSameText(asked, stored as string);
}

/** GitLab changes case, spacing and time zones, and adds or drops a prefix such as `refs/heads/` or a wiki's folder. */
function isSameText(asked: string, stored: string): boolean {
  if (Math.max(asked.length, stored.length) > MAX_TEXT_COMPARED) return true;
  // A time in a form that only GitLab can read gives NaN, and passes.
  if (asked !== '' && isTime(stored)) return !(Math.abs(Date.parse(asked) - Date.parse(stored)) >= DAY_MS);
  const [one, other] = [lettersOf(asked), lettersOf(stored)];
  return one && other ? one.includes(other) || other.includes(one) : one === other;
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

const isTime = (text: string): boolean => /^\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?$/.test(text);
