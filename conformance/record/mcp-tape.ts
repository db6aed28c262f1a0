import { type Answer, Call, frameOf, questionOf, resultOf } from '../wire/call.js';
import { type Id, type Json, type Message, objectOf } from '../wire/messages.js';

export interface TapedCall {
  call: Call;
  /** The HTTP session, since ids and tokens are only unique within one. */
  scope: string;
  /** The token of the latest round: a client may take a new one for each. */
  token?: unknown;
  /** The keys of the questions that the next round will answer. */
  asked?: { keys: string[]; state: unknown };
}

/** The MCP side of a recording: the tool calls among the messages that go by. */
export class McpTape {
  readonly calls: TapedCall[] = [];
  elicitation = true;
  overlapping = false;
  private readonly questions = new Map<string, Call>();

  constructor(private readonly changed: () => void) {}

  fromClient({ id, method, params = {}, result }: Message, scope = ''): void {
    const capabilities = params.capabilities ?? objectOf(params._meta)['io.modelcontextprotocol/clientCapabilities'];
    if (capabilities) this.elicitation = 'elicitation' in objectOf(capabilities);
    if (method === 'tools/call' && id !== undefined) this.startRound(id, params, scope);
    if (method === 'notifications/cancelled') this.cancel(params.requestId as Id, scope);
    if (!method) this.questions.get(JSON.stringify([scope, id]))?.add(answerOf(result));
  }

  fromServer(message: Message, scope = '', stream?: Id): void {
    const { id, method, params, result } = message;
    const carrier = this.running(method ? stream : id, scope);
    if (method === 'notifications/progress') {
      const frame = frameOf(params);
      const owner = carrier ?? this.calls.findLast((each) => each.scope === scope && each.token === frame.token);
      owner?.call.add(frame);
    } else if (method === 'elicitation/create') {
      const owner = carrier ?? this.calls.find((each) => each.scope === scope && !each.call.over);
      owner?.call.add(questionOf(params));
      if (owner) this.questions.set(JSON.stringify([scope, id]), owner.call);
    } else if (!method && carrier) {
      carrier.call.inFlight = false;
      if (result?.resultType === 'input_required') {
        const requests = objectOf(result.inputRequests);
        carrier.asked = { keys: Object.keys(requests), state: result.requestState };
        for (const request of Object.values(requests)) carrier.call.add(questionOf(objectOf(request).params));
      } else if (!carrier.call.over || message.error) carrier.call.add(resultOf(message));
      this.changed();
    }
  }

  cancel(id: Id | undefined, scope: string): void {
    const call = this.running(id, scope)?.call;
    if (!call || call.over) return;
    call.add({ kind: 'cancel' });
    this.changed();
  }

  private running(id: Id | undefined, scope: string): TapedCall | undefined {
    return this.calls.findLast((each) => each.scope === scope && each.call.inFlight && each.call.ids.at(-1) === id);
  }

  private startRound(id: Id, params: Json, scope: string): void {
    const { name, inputResponses, requestState } = params;
    const token = objectOf(params._meta).progressToken as Id | undefined;
    const resumes = ({ call, asked }: TapedCall): boolean =>
      call.spec.name === name && asked !== undefined && asked.state === requestState;
    let taped = (inputResponses ?? requestState) ? this.calls.findLast(resumes) : undefined;
    for (const key of taped?.asked?.keys ?? []) taped?.call.add(answerOf(objectOf(inputResponses)[key]));
    if (!taped) {
      this.overlapping ||= this.calls.some(({ call }) => call.inFlight && !call.over);
      taped = { scope, call: new Call({ name: String(name), arguments: objectOf(params.arguments), token }) };
      this.calls.push(taped);
    }
    Object.assign(taped, { token, asked: undefined });
    taped.call.ids.push(id);
    taped.call.inFlight = true;
  }
}

function answerOf(result: unknown): { kind: 'answer' } & Answer {
  const { action, content } = objectOf(result);
  if (action === 'accept') return { kind: 'answer', action, content: objectOf(content) };
  return { kind: 'answer', action: action === 'decline' ? action : 'cancel' };
}
