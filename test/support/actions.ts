import { DOMAINS } from '../../src/domains.js';
import type { Action } from '../../src/core/action/action.js';

/** Every built-in action. Domains are loaded one by one: jest cannot link modules that imports share side by side. */
export const actions: Action[] = [];
for (const load of Object.values(DOMAINS).flat()) actions.push(...(await load()).default);

export const actionsById = new Map(actions.map((action) => [action.id, action]));
