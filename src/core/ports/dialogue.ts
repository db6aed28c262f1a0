import type { JsonObject } from '../json.js';

export interface Field {
  readonly type: 'string' | 'boolean';
  readonly description: string;
  readonly enum?: readonly string[];
  readonly required?: boolean;
}

export interface Form {
  readonly message: string;
  readonly fields: Readonly<Record<string, Field>>;
}

export interface Answer {
  readonly action: 'accept' | 'decline' | 'cancel';
  readonly content?: JsonObject;
}

/**
 * Questions to the person behind a call. `ask` may suspend the call, which then runs again from its start with the
 * earlier answers in place. So write nothing before the last answer, and call `conclude` before the first write.
 */
export interface Dialogue {
  /** Why this call cannot ask, if it cannot. */
  readonly obstacle?: string;
  /** `key` names the question, and is the same each time that the call runs. */
  ask(key: string, form: Form): Promise<Answer>;
  /** Spends the answers: it succeeds once, however often a client replays them. */
  conclude(): Promise<void>;
}
