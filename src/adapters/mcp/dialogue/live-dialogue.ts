import { inputResponse, type StandardSchemaV1 } from '@modelcontextprotocol/server';
import { ActionError } from '../../../core/common/errors.js';
import { type Answer, ANSWER_LIMIT_MS, type Dialogue, type Form } from '../../../core/ports/dialogue.js';
import type { CallContext } from '../call-context.js';
import type { Peer } from '../peer.js';
import { elicitation, NO_FORMS } from './form.js';

const UNANSWERED: Answer = { action: 'unanswered' };

/** The SDK's own schema drops a whole form over one `null`. Its reader for 2026-07-28 leaves each value to the asker. */
const ANSWER: StandardSchemaV1<unknown, Answer> = {
  '~standard': {
    version: 1,
    vendor: 'nestjs-gitlab-mcp',
    validate(result) {
      const answer = inputResponse({ result }, 'result');
      return { value: answer.kind === 'elicit' ? { action: answer.action, content: answer.content } : UNANSWERED };
    },
  },
};

/** Before 2026-07-28: a question is a request to the client, and the call waits for its answer. */
export class LiveDialogue implements Dialogue {
  constructor(
    private readonly context: CallContext,
    private readonly peer: Peer,
  ) {}

  get obstacle(): string | undefined {
    return this.peer.showsForms ? this.peer.whyUnreachable : NO_FORMS;
  }

  async ask(_key: string, form: Form, signal?: AbortSignal): Promise<Answer> {
    const { outage } = this.peer;
    if (outage) throw new ActionError('failed', `${outage} Nothing was changed. Try again shortly.`);
    try {
      // The SDK's own limit, 60 s, is too short for a person.
      return await this.context.mcpReq.send({ method: 'elicitation/create', params: elicitation(form) }, ANSWER, {
        signal,
        timeout: ANSWER_LIMIT_MS,
      });
    } catch {
      signal?.throwIfAborted();
      return UNANSWERED;
    }
  }

  /** The answers live in this one call, so nothing can replay them. */
  async conclude(): Promise<void> {}
}
