import { storedAt } from '../action/stored.js';
import type { Invocation } from '../call/hook.js';
import type { JsonObject } from '../common/json.js';
import { fillPath } from '../gitlab/path.js';

/** The text that a parameter replaces. Each route that updates a description, note or draft also reads it. */
export async function storedText({ action, input, call }: Invocation, name: string): Promise<string | undefined> {
  const [method, template = ''] = action.rest?.route.split(' ') ?? [];
  const isReadBack = method === 'PUT' && action.params[name]?.spec.runsQuickActions;
  const object = await (isReadBack ? storedAt(call, fillPath(template, input)) : action.replaces?.(input, call));
  const stored = (object as JsonObject | undefined)?.[name];
  return typeof stored === 'string' ? stored : undefined;
}
