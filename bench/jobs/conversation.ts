// One job's calls, and each server's way to make them.
import assert from 'node:assert/strict';
import { buildSchema, type OperationDefinitionNode, parse } from 'graphql';
import type { Json } from '../../conformance/wire/messages.js';
import { SCHEMA } from '../../src/stand-in/graphql/schema.js';
import { complexityOf } from '../../test/catalogue/graphql/complexity.js';
import type { Tools } from '../../test/jobs/jobs.js';
import { signaturesIn } from '../../test/jobs/signatures.js';
import type { Client, Result, ToolCall } from '../client.js';

export const FIND = 'gitlab_find_action';

export class Conversation {
  readonly turns: { call: ToolCall; result: Result }[] = [];

  constructor(readonly client: Client) {}

  async call(name: string, args: Json): Promise<Result> {
    const call = { name, arguments: args };
    const result = await this.client.call(call);
    this.turns.push({ call, result });
    return result;
  }
}

/** What a model would search for, where nothing that it has read names the action. */
const SEARCHES: Record<string, string> = { 'package.publish_directory': 'publish a folder to the package registry' };

/** An action is looked up before its first use, unless the instructions show every parameter that the call has. */
export function ourTools(conversation: Conversation): Tools {
  const known = new Set<string>();
  const signatures = signaturesIn(conversation.client.instructions);
  const lookUp = async ([id, params]: Use): Promise<void> => {
    const isShown = (name: string): boolean => name === 'project_id' || signatures.get(id)!.params.has(name);
    if (known.has(id) || (signatures.has(id) && Object.keys(params).every(isShown))) return;
    known.add(id);
    const read = [conversation.client.instructions, ...conversation.turns.map(({ result }) => result.text)];
    const search = read.some((text) => text.includes(id)) ? { query: id, limit: 1 } : { query: SEARCHES[id] };
    const results = (await conversation.call(FIND, search)).data?.results as { id: string; partial?: true }[];
    for (const result of results) if (!result.partial) known.add(result.id);
    assert.ok(
      results.some((result) => result.id === id),
      `The search for "${search.query}" lacks ${id}`,
    );
  };
  const through =
    (tool: string) =>
    async <Data>(action: string, params: object): Promise<Data> => {
      await Promise.all(usesIn(action, params).map(lookUp));
      return (await conversation.call(tool, { action, params })).data as Data;
    };
  return { read: through('gitlab_read_action'), write: through('gitlab_execute_action') };
}

type Use = [action: string, params: object];

/** A call, and those of its items if it is a batch. The batch's `params` are those of its own action, if it has one. */
function usesIn(action: string, params: object): Use[] {
  const batch = params as { action?: string; params?: object; each?: { action?: string }[] };
  const items = (batch.each ?? []).map(({ action = batch.action!, ...own }): Use => {
    const isShared = action === (batch.action ?? action);
    return [action, isShared ? { ...batch.params, ...own } : own];
  });
  return [[action, params], ...items];
}

export interface PeerTools {
  /** `jmespath` is the peer's filter for any tool's result. */
  call<Value>(this: void, tool: string, args: Json, jmespath?: string): Promise<Value>;
  query<Value>(this: void, document: string, jmespath: string): Promise<Value>;
  /** Runs all the mutations in one request, and reads back only their errors. */
  mutate(this: void, mutations: string[], variables?: Record<string, [type: string, value: unknown]>): Promise<void>;
}

/** GitLab's limits for one request of a user. */
const GRAPHQL_LIMITS = { characters: 10_000, complexity: 250 };

/** As a model that saves tokens would write it. Text in quotes stays as it is. */
const tight = (document: string): string =>
  document.replace(
    /("(?:\\.|[^"\\])*")|\s*([{}():,[\]])\s*|\s+/g,
    (_, text?: string, mark?: string) => text ?? mark ?? ' ',
  );

export function peerTools(conversation: Conversation): PeerTools {
  const call: PeerTools['call'] = async (tool, args, jmespath) =>
    JSON.parse((await conversation.call(tool, { ...args, jmespath })).text) as never;
  return {
    call,
    query: (document, jmespath) => call('execute_graphql', { query: tight(document) }, jmespath.replace(/\s+/g, '')),
    async mutate(mutations, shared = {}) {
      const declared = Object.entries(shared).map(([name, [type]]) => `$${name}:${type}`);
      const fields = mutations.map((mutation, index) => `m${index}:${mutation}{errors}`);
      const query = tight(`mutation${declared.length > 0 ? `(${declared.join()})` : ''}{${fields.join('')}}`);
      const values = Object.entries(shared).map(([name, [, value]]) => [name, value] as const);
      const args = { query, variables: values.length > 0 ? Object.fromEntries(values) : undefined };
      assert.deepEqual(await call('execute_graphql', args, 'errors||data.*.errors[]'), []);
    },
  };
}

let schema: ReturnType<typeof buildSchema> | undefined;

/** The stand-in has no limits of its own. */
export function checkGraphqlLimits({ turns }: Conversation): void {
  for (const { call } of turns.filter(({ call }) => call.name === 'execute_graphql')) {
    const query = call.arguments.query as string;
    const { operation, selectionSet } = parse(query).definitions[0] as OperationDefinitionNode;
    schema ??= buildSchema(SCHEMA);
    const complexity = complexityOf(schema, schema.getRootType(operation), selectionSet);
    assert.ok(complexity <= GRAPHQL_LIMITS.complexity, `A complexity of ${complexity} is too much: ${query}`);
    assert.ok(query.length <= GRAPHQL_LIMITS.characters, `Too long: ${query}`);
  }
}
