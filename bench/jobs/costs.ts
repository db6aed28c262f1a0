// What a job cost, by one rule for both servers.
import { getEncoding } from 'js-tiktoken';
import { type Conversation, FIND } from './conversation.js';
import { type Exchange, roundTrips } from './link.js';

export type Costs = ReturnType<typeof costsOf>;

let encoding: ReturnType<typeof getEncoding> | undefined;
const counts = new Map<string, number>();

/** Remembers its counts, since a tool list is long and comes with every job. */
function tokensIn(value: unknown): number {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (!counts.has(text)) counts.set(text, (encoding ??= getEncoding('cl100k_base')).encode(text).length);
  return counts.get(text)!;
}

const sum = <Item>(items: Item[], of: (item: Item) => number): number =>
  items.reduce((total, item) => total + of(item), 0);

/** A job is a new conversation: the model reads the instructions and the tool list once, and then makes its calls. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- It defines `Costs`.
export function costsOf({ turns, client }: Conversation, tools: { name: string }[], exchanges: Exchange[], ms: number) {
  const work = turns.filter(({ call }) => call.name !== FIND);
  const used = tools.filter(({ name }) => turns.some(({ call }) => call.name === name));
  const written = sum(turns, ({ call }) => tokensIn(call));
  const results = sum(turns, ({ result }) => tokensIn(result.text));
  const opening = tokensIn(client.instructions) + tokensIn(tools);
  return {
    ...{ calls: turns.length, written, read: opening + results, tokens: opening + results + written, ms },
    ...{ requests: exchanges.length, roundTrips: roundTrips(exchanges) },
    tokensIfStructured: opening + written + sum(turns, ({ result }) => tokensIn(result.data ?? result.text)),
    tokensOfUsedTools: tokensIn(client.instructions) + tokensIn(used) + written + results,
    workCalls: work.length,
    workTokens: sum(work, ({ call, result }) => tokensIn(call) + tokensIn(result.text)),
  };
}
