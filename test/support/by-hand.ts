// MCP over HTTP by hand, for tests that choose each request's token, session or replica.
import { EventSourceParserStream } from 'eventsource-parser/stream';

export interface Sender {
  url: string;
  token?: string;
  session?: string;
}

export function post({ url, token, session }: Sender, message: object, headers = {}) {
  return fetch(url, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      Accept: 'application/json, text/event-stream',
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(session && { 'Mcp-Session-Id': session }),
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: '2.0', ...message }),
  });
}

/** Opens a 2025-era session for a client that shows forms. */
export async function initialized(sender: Sender): Promise<Sender> {
  const clientInfo = { name: 'test', version: '1' };
  const params = { protocolVersion: '2025-11-25', capabilities: { elicitation: {} }, clientInfo };
  const response = await post(sender, { id: 0, method: 'initialize', params });
  await response.text();
  return { ...sender, session: response.headers.get('mcp-session-id')! };
}

/** Gives a function that reads the stream's next message; `undefined` once it has ended. */
export function messagesOf(response: Response) {
  const events = response.body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  const reader = events.getReader();
  return async () => {
    const { value } = await reader.read();
    return value && JSON.parse(value.data);
  };
}

const execute = (action: string, params: object) => ({ name: 'gitlab_execute_action', arguments: { action, params } });

/** Starts a 2025-era call. Its request id is 2. */
export async function startCall(sender: Sender, action: string, params: object, progressToken?: string) {
  const message = { id: 2, method: 'tools/call', params: { ...execute(action, params), _meta: { progressToken } } };
  return messagesOf(await post(sender, message));
}

export const cancelCall = (sender: Sender) =>
  post(sender, { method: 'notifications/cancelled', params: { requestId: 2 } });

export const accept = (sender: Sender, { id }: { id: string }, content: object) =>
  post(sender, { id, result: { action: 'accept', content } });

/** One round of a 2026-07-28 call. `content` answers the question in the result of the `previous` round. */
export async function round(sender: Sender, action: string, params: object, previous?: any, content?: object) {
  const answer = previous && {
    requestState: previous.requestState,
    inputResponses: { [Object.keys(previous.inputRequests)[0]]: { action: 'accept', content } },
  };
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'test', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
  };
  const headers = {
    'MCP-Protocol-Version': '2026-07-28',
    'Mcp-Method': 'tools/call',
    'Mcp-Name': 'gitlab_execute_action',
  };
  const message = { id: 2, method: 'tools/call', params: { ...execute(action, params), ...answer, _meta } };
  return (await messagesOf(await post(sender, message, headers))()).result;
}

export const textOf = (result: any): string => result.content[0].text;
