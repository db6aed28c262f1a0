import type { ServerContext } from '@modelcontextprotocol/server';
import { ActionError } from '../../../core/errors.js';
import { type Answer, ANSWER_LIMIT_MS, type Dialogue, type Form } from '../../../core/ports/dialogue.js';
import type { Link } from '../link.js';
import { elicitation, NO_FORMS } from './form.js';

/** Before 2026-07-28: a question is a request to the client, and the call waits for its answer. */
export class LiveDialogue implements Dialogue {
  constructor(
    private readonly context: ServerContext,
    private readonly link: Link,
  ) {}

  get obstacle(): string | undefined {
    return this.link.showsForms ? this.link.noWayBack : NO_FORMS;
  }

  async ask(_key: string, form: Form, signal?: AbortSignal): Promise<Answer> {
    const { outage } = this.link;
    if (outage) throw new ActionError('failed', `${outage} Nothing was changed. Try again shortly.`);
    try {
      // The SDK's own limit, 60 s, is too short for a person.
      return await this.context.mcpReq.send(
        { method: 'elicitation/create', params: elicitation(form) },
        { signal, timeout: ANSWER_LIMIT_MS },
      );
    } catch {
      signal?.throwIfAborted();
      return { action: 'unanswered' };
    }
  }

  /** The answers live in this one call, so nothing can replay them. */
  async conclude(): Promise<void> {}
}
