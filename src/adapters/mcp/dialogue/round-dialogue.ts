import { createHash, randomUUID } from 'node:crypto';
import { inputRequired, type InputRequiredResult, inputResponse } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { ActionError, Suspension } from '../../../core/common/errors.js';
import { isObject } from '../../../core/common/json.js';
import { HOUR_MS } from '../../../core/common/time.js';
import { Clock } from '../../../core/ports/clock.js';
import { Cluster } from '../../../core/ports/cluster.js';
import { type Answer, ANSWER_LIMIT_MS, type Dialogue, type Form } from '../../../core/ports/dialogue.js';
import type { CallContext } from '../call-context.js';
import { capabilitiesIn, showsForms } from '../peer.js';
import { Signer } from '../signer.js';
import { elicitation, NO_FORMS } from './form.js';

/** What the rounds of all calls share. */
@Injectable()
export class RoundServices {
  constructor(
    readonly signer: Signer,
    readonly cluster: Cluster,
    readonly clock: Clock,
  ) {}
}

/** What the client carries from one round to the next. */
interface Flow {
  readonly id: string;
  /** A hash of the caller, the action and its arguments. */
  readonly subject: string;
  readonly startedAt: number;
  /** The replay guard's, at the start. */
  readonly generation: string;
  readonly askedAt: number;
  readonly asked: string;
  readonly answers: Record<string, Answer>;
  /** How many points earlier rounds have claimed. */
  readonly conclusions: number;
  readonly lastProgress?: number;
}

/** No round is valid past this, so the replay guard need not remember a flow for longer. */
const FLOW_LIFE_MS = 2 * HOUR_MS;

const ASKED_AGAIN =
  'The server has restarted. If you already confirmed this once, check GitLab before you do so again.';

export class Question extends Suspension {
  constructor(
    readonly key: string,
    readonly form: Form,
  ) {
    super('The call waits for an answer.');
  }
}

/** The request itself is at fault, so this is the protocol's error and not the tool's. */
export class UnsignedState extends ActionError {
  constructor() {
    super(
      'input',
      'requestState was not signed by this server, or the server has restarted. Nothing was changed. Start the call again.',
    );
  }
}

/** From 2026-07-28: a question ends the request, and the client calls again with the answer and our signed state. */
export class RoundDialogue implements Dialogue {
  private flow?: Flow;
  private conclusions = 0;
  private lastAsked?: { key: string; form: Form };

  /** `subject` is whatever the answers are good for: other arguments or another caller start afresh. */
  constructor(
    private readonly context: CallContext,
    private readonly subject: unknown,
    private readonly services: RoundServices,
  ) {}

  get obstacle(): string | undefined {
    return showsForms(capabilitiesIn(this.context)) ? undefined : NO_FORMS;
  }

  /** Takes up the earlier rounds, if there were any. Returns the last progress that they sent. */
  async resume(): Promise<number | undefined> {
    const signed = this.context.mcpReq.requestState<string>();
    if (signed === undefined) return undefined;
    const flow = await this.services.signer.open<Flow>('rounds', signed);
    if (!flow) throw new UnsignedState();
    const now = this.services.clock.now();
    if (
      flow.subject !== this.fingerprint() ||
      now > flow.askedAt + ANSWER_LIMIT_MS ||
      now > flow.startedAt + FLOW_LIFE_MS
    )
      return undefined;

    // Only the question that was asked can be answered: nobody confirms a summary that was never shown.
    const response = inputResponse(this.context.mcpReq.inputResponses, flow.asked);
    if (response.kind === 'elicit') flow.answers[flow.asked] = { action: response.action, content: response.content };
    this.flow = flow;
    return flow.lastProgress;
  }

  ask(key: string, form: Form): Promise<Answer> {
    this.lastAsked = { key, form };
    const answer = this.flow && Object.hasOwn(this.flow.answers, key) ? this.flow.answers[key] : undefined;
    return answer ? Promise.resolve(answer) : Promise.reject(new Question(key, form));
  }

  /** A call may conclude twice, as a wizard does whose final action wants confirming. Each point is claimed once. */
  async conclude(): Promise<void> {
    if (!this.flow || ++this.conclusions <= this.flow.conclusions) return;
    // With a fixed key the state outlives a restart, and the record of its use does not. Only the user can tell.
    if (this.lastAsked && this.flow.askedAt < this.services.cluster.remembersSince) {
      const { key, form } = this.lastAsked;
      delete this.flow.answers[key];
      this.conclusions--;
      throw new Question(key, { ...form, message: `${form.message}\n\n${ASKED_AGAIN}` });
    }
    if (!(await this.services.cluster.claim(`flow:${this.flow.id}:${this.conclusions}`, FLOW_LIFE_MS))) {
      throw new ActionError(
        'refused',
        'These answers were already used, and nothing was done again. Check GitLab for the result, or start a new call.',
      );
    }
    // After the claim, so that a loss between the two cannot pass unseen.
    if ((await this.services.cluster.generation()) !== this.flow.generation) {
      throw new ActionError(
        'refused',
        'The server has lost its record of which answers were used, so it did not act on these. If you sent them before, check GitLab for the result; otherwise start a new call.',
      );
    }
  }

  async nextRound({ key, form }: Question, lastProgress: number | undefined): Promise<InputRequiredResult> {
    const now = this.services.clock.now();
    const earlier = this.flow ?? {
      id: randomUUID(),
      subject: this.fingerprint(),
      startedAt: now,
      generation: await this.services.cluster.generation(),
      answers: {},
    };
    const flow: Flow = { ...earlier, askedAt: now, asked: key, conclusions: this.conclusions, lastProgress };
    return inputRequired({
      inputRequests: { [key]: inputRequired.elicit(elicitation(form)) },
      requestState: await this.services.signer.sign('rounds', flow),
    });
  }

  private fingerprint(): string {
    // A client may write the same arguments in another order.
    const sortKeys = (_key: string, value: unknown): unknown =>
      isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
    return createHash('sha256').update(JSON.stringify(this.subject, sortKeys)).digest('base64url');
  }
}
