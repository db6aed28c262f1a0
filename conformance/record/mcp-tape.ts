import { type Answer, Call, frameOf, questionOf, resultOf } from '../wire/call.js';
import { type Id, type Json, type Message, objectOf, taskIn } from '../wire/messages.js';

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
  roots?: string[];
  /** For each request about a task that is still unanswered, the call that began the task. */
  private readonly taskRequests = new Map<string, { call: Call; method: string }>();
  /** The keys of each task's forms, which every poll repeats until they are answered. */
  private readonly taskForms = new Map<Call, string[]>();
  private readonly questions = new Map<string, Call>();

  constructor(private readonly changed: () => void) {}

  fromClient({ id, method, params = {}, result }: Message, scope = ''): void {
    const capabilities = params.capabilities ?? objectOf(params._meta)['io.modelcontextprotocol/clientCapabilities'];
    if (capabilities) this.elicitation = 'elicitation' in objectOf(capabilities);
    if (method === 'tools/call' && id !== undefined) this.startRound(id, params, scope);
    if (method === 'notifications/cancelled') this.cancel(params.requestId as Id, scope);
    if (!method) this.questions.get(JSON.stringify([scope, id]))?.add(answerOf(result));
    for (const answer of [result, ...Object.values(objectOf(params.inputResponses))]) {
      const { roots } = objectOf(answer);
      if (Array.isArray(roots)) this.roots = roots.map((root) => String(objectOf(root).uri));
    }
    const task =
      method?.startsWith('tasks/') && this.calls.find(({ call }) => call.taskId === params.taskId && call.taskId);
    if (!method || !task) return;
    if (method === 'tasks/cancel') this.cancelCall(task.call);
    this.taskRequests.set(JSON.stringify([scope, id]), { call: task.call, method });
    for (const answer of Object.values(objectOf(params.inputResponses))) task.call.add(answerOf(answer));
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
      const task = taskIn(result, 2025) ?? taskIn(result, 2026);
      if (task) carrier.call.taskId = String(task.taskId);
      else if (result?.resultType === 'input_required') {
        carrier.asked = { keys: this.noteForms(carrier.call, result, []), state: result.requestState };
      } else if (!carrier.call.over) carrier.call.add(resultOf(message));
      this.changed();
    } else if (!method) this.fromTask(JSON.stringify([scope, id]), message);
  }

  cancel(id: Id | undefined, scope: string): void {
    this.cancelCall(this.running(id, scope)?.call);
  }

  /** Adds the forms among some input requests to the call, but for those `known`, and gives their keys. */
  private noteForms(call: Call, { inputRequests }: Json, known: string[]): string[] {
    const forms = Object.entries(objectOf(inputRequests)).filter(
      ([key, request]) => objectOf(request).method !== 'roots/list' && !known.includes(key),
    );
    for (const [, request] of forms) call.add(questionOf(objectOf(request).params));
    return forms.map(([key]) => key);
  }

  /** A task's result is the answer to tasks/result in 2025-11-25, and part of the last tasks/get in 2026-07-28. */
  private fromTask(request: string, message: Message): void {
    const { call, method } = this.taskRequests.get(request) ?? {};
    this.taskRequests.delete(request);
    if (!call || call.over) return;
    const state = objectOf(message.result);
    const known = this.taskForms.get(call) ?? [];
    this.taskForms.set(call, [...known, ...this.noteForms(call, state, known)]);
    const end = method === 'tasks/result' ? message : (state as Message);
    if (!end.result && !end.error) return;
    call.add(resultOf(end));
    this.changed();
  }

  private cancelCall(call: Call | undefined): void {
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
      this.overlapping ||= this.calls.some(({ call }) => (call.inFlight || call.taskId) && !call.over);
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
