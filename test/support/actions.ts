import { DOMAINS } from '../../src/actions/index.js';
import type { Action } from '../../src/core/action.js';

/** Every built-in action. Domains are loaded one by one: jest cannot link modules that imports share side by side. */
export const actions: Action[] = [];
for (const load of Object.values(DOMAINS)) actions.push(...(await load()).default);
