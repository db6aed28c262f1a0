// The least of an MCP client, in the revision 2026-07-28.
import type { TestCallResult } from 'nestjs-gitlab-mcp/testing';

const REVISION = '2026-07-28';

/** Every message of the reply. */
export async function post(url: string, authorization: string, method: string, params: any = {}): Promise<any[]> {
  const _meta = {
    progressToken: 1,
    'io.modelcontextprotocol/protocolVersion': REVISION,
    'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
  };
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      authorization,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': REVISION,
      'mcp-method': method,
      ...(params.name && { 'mcp-name': params.name }),
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } }),
  });
  const messages = (await response.text()).match(/\{.*/g) ?? [];
  if (!response.ok) throw new Error(`${response.status} ${messages.join()}`);
  return messages.map((message) => JSON.parse(message));
}

/** Calls an action, answers its forms from `answers`, and gives what `callAction` would. */
export async function callOverHttp(
  url: string,
  authorization: string,
  action: string,
  params: object,
  answers: any,
): Promise<TestCallResult> {
  const frames: any[] = [];
  for (let round = {}; ;) {
    const call = { name: 'gitlab_execute_action', arguments: { action, params }, ...round };
    const messages = await post(url, authorization, 'tools/call', call);
    const { result, error } = messages.pop();
    if (error) throw new Error(JSON.stringify(error));
    frames.push(...messages.map(({ params: { progress, total, message } }) => ({ progress, total, message })));
    if (!result.inputRequests)
      return { isError: !!result.isError, text: result.content[0].text, data: result.structuredContent, frames };

    const [[key, form]] = Object.entries<any>(result.inputRequests);
    const given = Object.entries(answers).filter(([name]) => name in form.params.requestedSchema.properties);
    const inputResponses = { [key]: { action: 'accept', content: Object.fromEntries(given) } };
    round = { requestState: result.requestState, inputResponses };
  }
}
