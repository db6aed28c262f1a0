// Calls a step at a time, for tests that choose each request's token, session or replica.
import { cancel, execute, initialize, modern, send } from './wire.js';

export interface Sender {
  url: string;
  token?: string;
  session?: string;
}

export const post = ({ url, token, session }: Sender, message: object, headers = {}) =>
  send(url, token, { jsonrpc: '2.0', ...message }, { ...(session && { 'mcp-session-id': session }), ...headers });

/** Opens a 2025-era session for a client that shows forms. */
export async function initialized(sender: Sender): Promise<Sender> {
  return { ...sender, session: (await post(sender, initialize())).headers['mcp-session-id'] };
}

/** Starts a 2025-era call with request id 2. Gives a function that reads its next message; `undefined` at the end. */
export async function startCall(sender: Sender, action: string, params: object, progressToken?: string) {
  const reply = await post(sender, execute(2, action, params, progressToken));
  let read = 0;
  return () => {
    const index = read++;
    return reply.next((message) => message === reply.messages[index]).catch(() => undefined);
  };
}

export const cancelCall = (sender: Sender) => post(sender, cancel(2));

export const accept = (sender: Sender, { id }: { id: string }, content: object) =>
  post(sender, { id, result: { action: 'accept', content } });

/** One round of a 2026-07-28 call. `content` answers the question in the result of the `previous` round. */
export async function round(sender: Sender, action: string, params: object, previous?: any, content?: object) {
  const answer = previous && {
    requestState: previous.requestState,
    inputResponses: { [Object.keys(previous.inputRequests)[0]]: { action: 'accept', content } },
  };
  const reply = await post(sender, ...modern(execute(2, action, params), answer));
  const last = (await reply.ended).at(-1);
  return last?.result ?? last?.error;
}

export const textOf = (result: any): string => result.content[0].text;
