import type { Action } from './action.js';
import type { Call } from './call.js';
import type { JsonObject } from './json.js';

export interface Invocation {
  readonly action: Action;
  /** Normalised and checked. */
  readonly input: JsonObject;
  readonly call: Call;
  /** The action that invoked this one, as a wizard invokes a create. */
  readonly parent?: Action;
}

/** Wraps every action that runs. Throw an `ActionError` to veto it; await `proceed` to see how it ends. */
export interface CallHook {
  around(invocation: Invocation, proceed: () => Promise<JsonObject>): Promise<JsonObject>;
}
