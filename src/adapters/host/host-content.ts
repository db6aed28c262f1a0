import { Injectable } from '@nestjs/common';
import { type Action, defineAction } from '../../core/action/action.js';
import type { Call } from '../../core/action/call.js';
import type { Params } from '../../core/action/input/param.js';
import { text } from '../../core/action/input/params.js';
import type { CallOrigin } from '../../core/call/request.js';
import { ActionError } from '../../core/common/errors.js';
import type { JsonObject } from '../../core/common/json.js';
import { withoutSecrets } from '../../core/result/secrets.js';
import { type PromptMessage, userSays } from '../mcp/features/prompts/prompt.js';
import { Prompts } from '../mcp/features/prompts/prompts.js';
import { Reads } from '../mcp/features/reads.js';
import { JSON_TYPE, jsonPart, type ResourcePart } from '../mcp/features/resources/resource.js';
import { Resources, variablesOf } from '../mcp/features/resources/resources.js';
import type { McpPromptOptions, McpResourceOptions } from './decorators.js';
import { paramsOf } from './input/dto-params.js';

/** Calls the application's method inside its interceptors, pipes and filters. */
export type Invoke = (call: Call) => Promise<unknown>;

/** Serves `@McpResource` and `@McpPrompt` methods. Each is a read action without a tool, so it meets all that one does. */
@Injectable()
export class HostContent {
  constructor(
    private readonly resources: Resources,
    private readonly prompts: Prompts,
    private readonly reads: Reads,
  ) {}

  async addResource({ input, uses, mimeType, ...listing }: McpResourceOptions, invoke: Invoke): Promise<Action> {
    const variables = variablesOf(listing.uri);
    const params = input ? await paramsOf(input) : Object.fromEntries(variables.map((name) => [name, text()]));
    const lacking = variables.find((name) => !Object.hasOwn(params, name));
    if (lacking) throw new Error(`The input class of the resource "${listing.uri}" has no property ${lacking}.`);
    const action = toollessAction(`resource.${listing.name}`, params, uses);
    this.resources.add({
      ...listing,
      action,
      mimeType: mimeType ?? JSON_TYPE,
      read: async (given, origin) => {
        const content = await this.run(action, invoke, given, origin);
        return { contents: content === undefined ? [] : [partOf(content, mimeType)] };
      },
    });
    return action;
  }

  async addPrompt({ input, uses, ...listing }: McpPromptOptions, invoke: Invoke): Promise<Action> {
    const params = input ? await paramsOf(input) : {};
    const action = toollessAction(`prompt.${listing.name}`, params, uses);
    this.prompts.add({
      ...listing,
      actions: [action],
      arguments: Object.entries(params).map(([name, { spec }]) => ({
        name,
        description: spec.description || undefined,
        required: spec.required,
        choices: spec.enum,
      })),
      get: async (given, origin) => messagesOf(await this.run(action, invoke, given, origin), action),
    });
    return action;
  }

  /** The content goes past the action's result, whose size cap would cut a document that cannot be continued. */
  private async run(action: Action, invoke: Invoke, params: JsonObject, origin: CallOrigin): Promise<unknown> {
    let content: unknown;
    const run = async (_input: JsonObject, call: Call): Promise<object> => {
      const value = await invoke(call);
      const isBytes = value instanceof Uint8Array;
      content = isBytes
        ? value
        : withoutSecrets(JSON.parse(JSON.stringify({ value: value ?? undefined })) as JsonObject, call.caller.token)
            .value;
      return {};
    };
    await this.reads.run({ ...action, run }, params, origin);
    return content;
  }
}

function toollessAction(id: string, params: Params, uses: readonly string[] | undefined): Action {
  const run = (): never => {
    throw new ActionError('input', `${id} cannot be a step. Call its method instead.`);
  };
  return defineAction({ id, kind: 'read', description: id, hasNoTool: true, params, uses, run });
}

function partOf(content: unknown, mimeType: string | undefined): ResourcePart {
  if (typeof content === 'string') return { mimeType: mimeType ?? 'text/plain', text: content };
  if (!(content instanceof Uint8Array)) return jsonPart(content);
  return { mimeType: mimeType ?? 'application/octet-stream', blob: Buffer.from(content).toString('base64') };
}

function messagesOf(content: unknown, { id }: Action): PromptMessage[] {
  if (typeof content === 'string') return [userSays(content)];
  if (Array.isArray(content)) return content as PromptMessage[];
  throw new ActionError('failed', `${id} must give a text or a list of messages. An interceptor may have wrapped it.`);
}
