// The project of the git checkout that the server runs in. Nobody chose it, so only reads use it, and they say so.
import { ActionError, hasStatus } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import type { Action } from '../action.js';
import type { Call } from '../call.js';
import { isBlank } from './coerce.js';
import { projectParamOf } from './other-names.js';

const NO_PROJECT_NAMED = 'No project was named';

/** For a read that names no project. */
export function checkoutProjectFor(call: Call): string | undefined {
  const project = call.settings.checkoutProject?.();
  if (project) call.note(`${NO_PROJECT_NAMED}, so this read ${project}, the git remote of the server's folder.`);
  return project;
}

/** An error carries no notes, yet GitLab's "not found" is where the project matters most. */
export function explainCheckout(error: unknown, notes: ReadonlySet<string>): void {
  const note = [...notes].find((each) => each.startsWith(NO_PROJECT_NAMED));
  if (note && hasStatus(error, 403, 404)) error.message += ` ${note}`;
}

/** Not for a step: it may be part of a write. */
export function fillFromCheckout(values: JsonObject, action: Action, call: Call): void {
  const name = projectParamOf(action.params);
  if (!isBlank(values[name]) || !action.params[name]?.spec.required) return;
  if (action.kind === 'read') return void (values[name] = checkoutProjectFor(call));
  const project = call.settings.checkoutProject?.();
  if (project)
    throw new ActionError('input', `${name} is required. Only reads default to the checkout's project, ${project}.`);
}
