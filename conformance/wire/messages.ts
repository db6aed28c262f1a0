/** The few MCP messages that the gate reads, and their shape in each revision. */
// `import { z }` would put all of zod's locales in the bundle.
import * as z from 'zod';

export const REVISIONS = ['2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'] as const;
export type Era = 2025 | 2026;
export const eraOf = (revision: string): Era => (revision >= '2026-07-28' ? 2026 : 2025);

export type Id = string | number;
export type Json = Record<string, unknown>;

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}

export interface Message {
  jsonrpc?: string;
  id?: Id;
  method?: string;
  params?: Json;
  result?: Json;
  error?: RpcError;
}

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const objectOf = (value: unknown): Json => (isObject(value) ? value : {});

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The messages in one line or event (2025-03-26 allows a batch), or nothing if it is not JSON-RPC. */
export function parseMessages(text: string): Message[] | undefined {
  const messages = [parseJson(text)].flat();
  return messages.length > 0 && messages.every((each) => objectOf(each).jsonrpc === '2.0')
    ? (messages as Message[])
    : undefined;
}

const id = z.union([z.string(), z.int()]);
const object = z.looseObject({});
const notification = z.object({ method: z.string(), params: object.optional(), id: id.optional() });
const failure = z.object({ error: z.object({ code: z.int(), message: z.string() }), result: z.undefined().optional() });
const progress = z.object({
  params: z.object({
    progressToken: id,
    progress: z.number(),
    total: z.number().optional(),
    message: z.string().optional(),
  }),
});
const block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal(['image', 'audio']), data: z.string(), mimeType: z.string() }),
  z.object({ type: z.literal('resource'), resource: z.object({ uri: z.string() }) }),
  z.object({ type: z.literal('resource_link'), uri: z.string(), name: z.string() }),
]);
const toolResult = z.object({ content: z.array(block), isError: z.boolean().optional() });
const inputRequired = z.object({
  requestState: z.string().optional(),
  inputRequests: z.record(z.string(), notification).optional(),
});
const task = z.object({
  taskId: z.string(),
  status: z.enum(['working', 'input_required', 'completed', 'failed', 'cancelled']),
  createdAt: z.string(),
  lastUpdatedAt: z.string(),
});
const results = {
  2025: {
    tool: z.object({ id, result: toolResult.extend({ structuredContent: object.optional() }) }),
    task: z.object({ id, result: z.object({ task }) }),
    other: z.object({ id, result: object }),
  },
  2026: {
    tool: z.object({
      id,
      result: z.discriminatedUnion('resultType', [
        toolResult.extend({ resultType: z.literal('complete') }),
        inputRequired.extend({ resultType: z.literal('input_required') }),
      ]),
    }),
    task: z.object({ id, result: task }),
    other: z.object({ id, result: z.object({ resultType: z.string() }) }),
  },
};

/** The task that a tool call was answered with, if it was. */
export function taskIn(result: Json | undefined, era: Era): Json | undefined {
  if (era === 2026) return result?.resultType === 'task' ? result : undefined;
  return isObject(result?.task) ? result.task : undefined;
}

/** What is wrong with a message from a server, if anything. `answers` is the method of the request that it answers. */
export function shapeFault(message: Message, era: Era, answers?: string): string | undefined {
  if (era === 2026 && message.method && 'id' in message) return 'a server sends no requests in this revision';
  let shape: z.ZodType = results[era][answers === 'tools/call' || answers === 'tasks/result' ? 'tool' : 'other'];
  if (answers === 'tools/call' && taskIn(message.result, era)) shape = results[era].task;
  if ('error' in message) shape = failure;
  if ('method' in message) shape = message.method === 'notifications/progress' ? progress : notification;
  const issue = shape.safeParse(message).error?.issues[0];
  return issue && `${issue.path.join('.')}: ${issue.message}`;
}
