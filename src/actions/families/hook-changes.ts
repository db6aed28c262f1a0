// What adding or changing a webhook does beyond what its parameters say.
import { ActionError, type Call, fillPath, type JsonObject } from '../../core/action/index.js';
import type { Webhook } from '../entities/webhook.js';
import { sending } from '../params/exposure.js';

const CONFIDENTIAL_EVENTS = ['confidential_issues_events', 'confidential_note_events'] as const;

export function refuseUnusedFilter({ push_events_branch_filter, branch_filter_strategy }: JsonObject): void {
  if (!push_events_branch_filter || branch_filter_strategy !== 'all_branches') return;
  throw new ActionError('input', 'With all_branches, GitLab drops push_events_branch_filter. Use wildcard or regex.');
}

/** Gets the confirmation that an edit needs, and returns what must be sent with it. */
export async function prepareEdit(
  { noun, route }: { noun: string; route: string },
  input: JsonObject,
  call: Call,
): Promise<JsonObject> {
  refuseUnusedFilter(input);
  const needsStrategy = Boolean(input.push_events_branch_filter) && !input.branch_filter_strategy;
  if (!needsStrategy && dangersOf(noun, input, {}).length === 0) return {};

  const hook = await call.gitlab.get<Webhook>(fillPath(route, input));
  const dangers = dangersOf(noun, input, hook);
  if (dangers.length > 0) await call.confirm(dangers.join(' and '));
  return needsStrategy && hook.branch_filter_strategy === 'all_branches' ? { branch_filter_strategy: 'wildcard' } : {};
}

function dangersOf(noun: string, input: JsonObject, hook: Webhook): string[] {
  const moves = input.url !== undefined && input.url !== hook.url;
  // None of these can be read back. Only newer GitLabs tell whether there is a token.
  const erased = [
    hook.token_present !== false && !input.token && 'secret token',
    hook.custom_headers?.length && 'custom headers',
    hook.url_variables?.length && 'URL variables',
  ].filter(Boolean);
  const addsConfidential = CONFIDENTIAL_EVENTS.some((event) => input[event] === true && hook[event] !== true);
  const stopsVerifying = input.enable_ssl_verification === false && hook.enable_ssl_verification !== false;
  return [
    moves && sending(`the ${noun}'s events`, input.url as string),
    moves && erased.length > 0 && `erase the hook's ${erased.join(', ')}`,
    addsConfidential && sending('confidential issues or comments', (input.url as string | undefined) ?? hook.url ?? ''),
    stopsVerifying && "stop checking the receiver's certificate",
  ].filter((danger) => danger !== false);
}
