import type { JsonObject } from '../common/json.js';

/** How long a person has for one form. */
export const ANSWER_LIMIT_MS = 10 * 60_000;

export interface Field {
  readonly type: 'string' | 'boolean';
  readonly description: string;
  readonly enum?: readonly string[];
  readonly required?: boolean;
}

/** Any other field that MCP's forms allow, as its JSON Schema: a number, a default, titled or multiple choices. */
export interface SchemaField {
  readonly type: 'string' | 'boolean' | 'integer' | 'number' | 'array';
  readonly required?: boolean;
  readonly [keyword: string]: unknown;
}

export interface Form {
  readonly message: string;
  readonly fields: Readonly<Record<string, Field | SchemaField>>;
}

export interface Answer {
  /** `unanswered`: the time ran out, or the client failed to put the question. */
  readonly action: 'accept' | 'decline' | 'cancel' | 'unanswered';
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
  ask(key: string, form: Form, signal?: AbortSignal): Promise<Answer>;
  /** Spends the answers: it succeeds once, however often a client replays them. */
  conclude(): Promise<void>;
}
