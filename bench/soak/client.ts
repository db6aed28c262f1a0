import { type JsonObject, textAt, valueAt } from '../../src/core/common/json.js';
import { HttpWire, type Listener, type Message, type Sent, type Wire } from './wire.js';

export type Era = '2025-11-25' | '2026-07-28';
export const ERAS: Era[] = ['2025-11-25', '2026-07-28'];

export interface Frame {
  progressToken: string;
  progress: number;
  message: string;
}

export interface CallOptions extends Pick<Listener, 'onHead'> {
  onFrame?: (frame: Frame) => void;
  /** What to fill in, for all the forms of the call. */
  answers?: JsonObject;
  /** Lengthens the progress token, and so each frame. */
  padding?: string;
}

export interface Result {
  isError: boolean;
  text: string;
  data: JsonObject;
}

export interface Call {
  /** Nothing, if the call ended without a result. */
  readonly result: Promise<Result | undefined>;
  /** The way that the era and the transport prescribe. */
  cancel(): void;
  disconnect(): void;
}

const ABOUT = { capabilities: { elicitation: {} }, clientInfo: { name: 'soak', version: '1' } };

/** One caller in one era. Every client counts its ids from 1, so they collide between callers. */
export class Client {
  /** Each frame that was out of order, or came with another call's token. */
  readonly strayFrames: string[] = [];
  readonly headers: Record<string, string>;
  private lastId = 0;

  private constructor(
    readonly wire: Wire,
    readonly era: Era,
    token: string,
  ) {
    this.headers = { authorization: `Bearer ${token}` };
  }

  static async connect(wire: Wire, token: string, era: Era = '2025-11-25'): Promise<Client> {
    const client = new Client(wire, era, token);
    if (era === '2026-07-28') return client;
    const initialize = { id: 0, method: 'initialize', params: { protocolVersion: era, ...ABOUT } };
    const onHead: Listener['onHead'] = ({ headers }) =>
      void (client.headers['mcp-session-id'] = String(headers['mcp-session-id']));
    await wire.send(initialize, client.headers, { onHead }).response;
    await wire.send({ method: 'notifications/initialized' }, client.headers).response;
    return client;
  }

  start(action: string, params: JsonObject, options?: CallOptions): Call {
    return this.startTool('gitlab_execute_action', { action, params, confirm: true }, options);
  }

  async call(action: string, params: JsonObject, options?: CallOptions): Promise<Result> {
    return (await this.start(action, params, options).result) ?? { isError: true, text: '', data: {} };
  }

  startTool(name: string, args: JsonObject, { onFrame, onHead, answers = {}, padding = '' }: CallOptions = {}): Call {
    let [id, lastProgress] = [0, -1];
    let sent: Sent;
    const onMessage = ({ id: questionId, method, params }: Message): void => {
      if (method === 'elicitation/create')
        this.wire.send({ id: questionId, result: filled(params, answers) }, this.headers);
      if (method !== 'notifications/progress') return;
      const frame = params as unknown as Frame;
      if (frame.progressToken !== id + padding || frame.progress <= lastProgress) this.strayFrames.push(frame.message);
      lastProgress = frame.progress;
      onFrame?.(frame);
    };
    const round = async (earlier?: JsonObject): Promise<Result | undefined> => {
      id = this.lastId + 1;
      const params = { name, arguments: args, ...earlier, _meta: { progressToken: id + padding } };
      sent = this.request('tools/call', params, { onMessage, onHead });
      const response = await sent.response;
      const { inputRequests, requestState } = response?.result ?? {};
      if (!inputRequests) return response && resultOf(response);
      const forms = Object.entries(inputRequests as Record<string, Message>);
      const inputResponses = Object.fromEntries(forms.map(([key, form]) => [key, filled(form.params, answers)]));
      return round({ requestState, inputResponses });
    };
    const cancel = (): void => {
      const isHttp = this.wire instanceof HttpWire;
      if (!isHttp || this.era !== '2026-07-28')
        this.wire.send({ method: 'notifications/cancelled', params: { requestId: id } }, this.headers);
      if (!isHttp || this.era === '2026-07-28') sent.disconnect();
    };
    return { result: round(), cancel, disconnect: () => sent.disconnect() };
  }

  request(method: string, params: JsonObject, listener?: Listener): Sent {
    const id = ++this.lastId;
    if (this.era !== '2026-07-28') return this.wire.send({ id, method, params }, this.headers, listener);
    const _meta = {
      ...(params._meta as JsonObject),
      'io.modelcontextprotocol/protocolVersion': this.era,
      'io.modelcontextprotocol/clientInfo': ABOUT.clientInfo,
      'io.modelcontextprotocol/clientCapabilities': ABOUT.capabilities,
    };
    const name = textAt(params, 'name');
    const routing = { 'mcp-protocol-version': this.era, 'mcp-method': method, ...(name && { 'mcp-name': name }) };
    return this.wire.send({ id, method, params: { ...params, _meta } }, { ...this.headers, ...routing }, listener);
  }
}

/** A client for each token, in the two eras by turns. */
export function connectAll(wire: Wire, tokens: string[]): Promise<Client[]> {
  return Promise.all(tokens.map((token, index) => Client.connect(wire, token, ERAS[index % 2])));
}

/** An error that does not tell the caller its cause. */
export const isUnclear = (text: string): boolean =>
  text === '' || /inside the server|internal error|call stack|<html|\[object/i.test(text);

function filled(form: JsonObject | undefined, answers: JsonObject): JsonObject {
  const asked = Object.keys(valueAt(form, 'requestedSchema.properties') as object);
  const known = Object.entries({ confirmed: true, ...answers }).filter(([name]) => asked.includes(name));
  return { action: 'accept', content: Object.fromEntries(known) };
}

export function resultOf({ result, error }: Message): Result {
  return {
    isError: error !== undefined || result?.isError === true,
    text: error?.message ?? textAt(result, 'content.0.text') ?? '',
    data: (result?.structuredContent ?? {}) as JsonObject,
  };
}

/** Milliseconds for each of `count` ordinary calls, one after another. Throws if one fails. */
export async function timeOrdinaryCalls(client: Client, count: number): Promise<number[]> {
  const times: number[] = [];
  while (times.length < count) {
    const start = performance.now();
    const { data, text } = await client.call('branch.list', { project_id: 1 });
    if (valueAt(data, 'branches.0.name') !== 'develop') throw new Error(`An ordinary call failed: ${text}`);
    times.push(performance.now() - start);
  }
  return times;
}
