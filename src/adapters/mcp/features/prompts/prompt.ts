import type { Action } from '../../../../core/action/action.js';
import type { Attachment } from '../../../../core/action/call.js';
import type { CallOrigin } from '../../../../core/call/request.js';

export interface PromptArgument {
  readonly name: string;
  readonly description?: string;
  readonly required?: boolean;
  /** Its only values, which are also its completions. */
  readonly choices?: readonly string[];
}

export interface PromptMessage {
  readonly role: 'user' | 'assistant';
  readonly content: { type: 'text'; text: string } | Attachment;
}

/** What a user picks as a slash command. */
export interface Prompt {
  readonly name: string;
  readonly title?: string;
  readonly description: string;
  readonly arguments: readonly PromptArgument[];
  /** The actions that it cannot do without. While one is off, it is hidden. */
  readonly actions: readonly (string | Action)[];
  /** `given` has the required arguments, and no unknown or blank one. */
  get(given: Readonly<Record<string, string>>, origin: CallOrigin): Promise<PromptMessage[]>;
}

export function userSays(text: string): PromptMessage {
  return { role: 'user', content: { type: 'text', text } };
}
