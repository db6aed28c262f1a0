import type { Action } from '../action/action.js';
import type { Call } from '../action/call.js';
import type { CallRecord } from './record.js';
import type { JsonObject } from '../common/json.js';

export interface Invocation {
  readonly action: Action;
  /** Normalised and checked. */
  readonly input: JsonObject;
  readonly call: Call;
  /** The action that invoked this one, as a wizard invokes a create. */
  readonly parent?: Action;
  /** Set on an item of a batch. The client chose that call itself, so it has no `parent`. */
  readonly batch?: Action;
}

export interface CallHook {
  /** Wraps every action that runs, steps too. Throw an `ActionError` to veto it; await `proceed` to see its result. */
  around?(invocation: Invocation, proceed: () => Promise<JsonObject>): Promise<JsonObject>;
  /** Hears how every call and step ended, refused and invalid ones too. The call neither waits for it nor fails with it. */
  ended?(record: CallRecord, request: unknown): void | Promise<void>;
}
