// From a batch's input to its calls, all checked before the first is made.
import { setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import {
  ActionError,
  type Call,
  type CheckedCall,
  isObject,
  type JsonObject,
  listed,
} from '../../core/action/index.js';
import { itemsNamed, numbersBy } from './numbers.js';
import { pacer } from './pacer.js';

export const MAX_ITEMS = 500;
const MAX_PROBLEMS_SHOWN = 10;

/** Every item gets a copy of the shared parameters. */
const MAX_COPIED_BYTES = 16 * 2 ** 20;
/** A check may wait for GitLab to look up a name. */
const CHECKS_AT_ONCE = 16;

interface BatchInput {
  readonly action?: string;
  readonly params?: JsonObject;
  readonly each: readonly JsonObject[];
}

interface UncheckedItem {
  readonly action?: string;
  readonly params: JsonObject;
}

export async function checkItems({ action, params = {}, each }: BatchInput, call: Call): Promise<CheckedCall[]> {
  if (each.length === 0 || each.length > MAX_ITEMS)
    throw new ActionError('input', `each must have 1 to ${MAX_ITEMS} items, and has ${each.length}.`);
  if (JSON.stringify(params).length * each.length > MAX_COPIED_BYTES)
    throw new ActionError('input', 'params is too large to copy to so many items (16 MiB in all). Split the batch.');

  const unused = new Set(Object.keys(params));
  const check = async ({ action: name, params: own }: UncheckedItem): Promise<CheckedCall> => {
    if (!name) throw new ActionError('input', 'action is required, for the batch or in the item.');
    return call.checkCall(name, (taken) => {
      // Items of different actions share what they have in common, such as the project.
      const given = taken.rename(own);
      const shared = Object.entries(params).filter(([key, value]) => {
        const [ours = key] = Object.keys(taken.rename({ [key]: value }));
        // Dropped in silence, a project's number would give way to the default project.
        const isRefused = key === 'project_id' && taken.has('work_item_iid') && !given.full_path && ours === key;
        return name === action || isRefused || taken.has(key) || taken.isPlace(ours);
      });
      for (const [key] of shared) unused.delete(key);
      return { ...taken.rename(Object.fromEntries(shared)), ...given };
    });
  };

  const items = each.map((item) => ({ action, ...readItem(item) }));
  const checked = await checkSideBySide(items, check, call);
  const errors = checked.filter((item) => item instanceof ActionError);
  const problems = [...numbersBy(checked.map((item) => (item instanceof ActionError ? [item.message] : [])))].map(
    ([message, numbers]) => `${itemsNamed(numbers)}: ${message}`,
  );
  if (problems.length === 0 && unused.size > 0) problems.push(`No item's action takes ${listed([...unused], 5)}.`);
  if (problems.length === 0) return checked as CheckedCall[];
  throw new ActionError(errors[0]?.kind ?? 'input', `No item was run.\n${listed(problems, MAX_PROBLEMS_SHOWN, '\n')}`);
}

/** The outcomes are in the items' order. */
function checkSideBySide(
  items: readonly UncheckedItem[],
  check: (item: UncheckedItem) => Promise<CheckedCall>,
  call: Call,
): Promise<(CheckedCall | ActionError)[]> {
  setMaxListeners(4 * CHECKS_AT_ONCE, call.signal);
  const limit = pLimit(CHECKS_AT_ONCE);
  const giveWay = pacer(call);
  const checkInTurn = async (item: UncheckedItem): Promise<CheckedCall | ActionError> => {
    await giveWay();
    return check(item).catch((error: unknown) => {
      if (!(error instanceof ActionError)) throw error;
      return error;
    });
  };
  return Promise.all(items.map((item) => limit(checkInTurn, item))).finally(() => limit.clearQueue());
}

/** A few actions have a parameter called `action`, whose values have no dot. */
function readItem(item: JsonObject): UncheckedItem {
  const { params, ...flat } = item;
  const { action, ...others } = flat;
  const namesAction = typeof action === 'string' && (isObject(params) || action.includes('.'));
  const nested = isObject(params) || params === undefined ? params : { params };
  return namesAction ? { action, params: { ...others, ...nested } } : { params: { ...flat, ...nested } };
}
