import { type Action, changesData } from '../action/action.js';
import { fillFromCheckout } from '../action/input/checkout.js';
import type { LookUp } from '../action/input/file-links.js';
import { readLinks } from '../action/input/links.js';
import { withOurNames } from '../action/input/other-names.js';
import { readInput } from '../action/input/read-input.js';
import { ActionError } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import type { Settings } from '../common/settings.js';
import { refuseNewCredential } from '../policy/new-credentials.js';
import type { Policy } from '../policy/policy.js';
import type { Invocation } from './hook.js';
import type { CallRequest } from './request.js';

/** The checks that need no word from GitLab. They put the checked input in the invocation. */
export async function admit(
  invocation: Invocation & { input: JsonObject },
  { onlyReads, onScopeRefusal }: Pick<CallRequest, 'onlyReads' | 'onScopeRefusal'>,
  policy: Policy,
  settings: Settings,
): Promise<LookUp[]> {
  const { action, call } = invocation;
  const denial = await policy.denial(action, call.caller);
  const isMisplaced = onlyReads && changesData(action);
  if (denial && !isMisplaced && !(await policy.denial(action))) onScopeRefusal?.();
  if (denial) throw new ActionError('refused', denial);
  if (isMisplaced) throw new ActionError('refused', `${action.id} changes data. ${onlyReads}`);
  const named = withOurNames(invocation.input, action.params);
  const { preset, implied } = action;
  const given = preset || implied ? { ...named, ...preset, ...implied?.(named, settings) } : named;
  const { values, lookUps } = readLinks(given, action, settings);
  if (!invocation.parent) fillFromCheckout(values, action, call);
  invocation.input = readInput(values, action, call);
  if (action.usesWith || action.params.quick_actions) await policy.checkInput(action, invocation.input);
  if (changesData(action)) refuseNewCredential(invocation);
  if (action.readsAnything) await policy.checkRawRead(action, invocation.input);
  return lookUps;
}

/** A write cannot be repeated for the rest of its result, so there `continue_at` stays, and is refused as unknown. */
export function withoutCursor(action: Action, params: JsonObject): JsonObject {
  if (changesData(action) || !('continue_at' in params)) return params;
  return Object.fromEntries(Object.entries(params).filter(([name]) => name !== 'continue_at'));
}
