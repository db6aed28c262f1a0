// One job's calls, and each server's way to make them.
import assert from 'node:assert/strict';
import { buildSchema, type OperationDefinitionNode, parse } from 'graphql';
import type { Json } from '../../conformance/wire/messages.js';
import { SCHEMA } from '../../src/stand-in/graphql/schema.js';
import { complexityOf } from '../../test/catalogue/graphql/complexity.js';
import type { Tools } from '../../test/jobs/jobs.js';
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
const SEARCHES: Record<string, string> = {
  'issue.context': 'read an issue in full with its comments',
  'issue.list': 'list issues',
  'issue.note_create': 'comment on an issue',
  'issue.update': 'update an issue',
  'merge_request.dashboard': 'whom do the open merge requests wait on',
  'merge_request.list': 'list merge requests',
  'mr_review.discussion_list': 'list the unresolved threads of a merge request',
  'package.publish_directory': 'publish a folder to the package registry',
  'pipeline.insights': 'CI failure rate and trend',
  'release.notes': 'write release notes',
  'release.publish': 'release a folder of files',
  'repository.edit': 'replace text in a file',
  'repository.file_get': 'read a file',
  'user.inbox': 'what needs me today',
};

/** This server's tool list has no action's parameters, so each action is looked up before it is first used. */
export function ourTools(conversation: Conversation): Tools {
  const known = new Set<string>();
  const lookUp = async (id: string): Promise<void> => {
    if (known.has(id)) return;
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
      const batch = params as { action?: string; each?: { action?: string }[] };
      const used = [action, batch.action, ...(batch.each ?? []).map((item) => item.action)];
      await Promise.all(used.filter((id) => id !== undefined).map(lookUp));
      return (await conversation.call(tool, { action, params })).data as Data;
    };
  return { read: through('gitlab_read_action'), write: through('gitlab_execute_action') };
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
