import type { Tool } from '@modelcontextprotocol/server';
import type { Action } from '../../../../../core/action/action.js';
import { mayNeedConfirmation } from '../../../../../core/policy/confirm.js';
import type { Catalog } from '../../../../../core/action/catalog.js';
import type { Caller } from '../../../../../core/common/caller.js';
import { ActionError } from '../../../../../core/common/errors.js';
import { asBoolean, coerce, isBlank } from '../../../../../core/action/input/coerce.js';
import { flag } from '../../../../../core/action/input/params.js';
import { toolName } from '../../../../../core/action/names.js';
import { schemaOf } from '../../../../../core/action/input/schema.js';
import { isObject, type JsonObject } from '../../../../../core/common/json.js';
import type { CallRequest } from '../../../../../core/call/request.js';
import type { Settings } from '../../../../../core/common/settings.js';
import { MAX_KEYS } from '../../../wire.js';

export type ResolvedCall = Pick<CallRequest, 'action' | 'params' | 'confirmed' | 'confirmAs' | 'onlyReads'> & {
  /** Goes into the result's `structuredContent`, and not into its text. */
  readonly besideData?: JsonObject;
};

/** How actions appear as tools. A surface only names and unpacks; the runner does the rest. */
export abstract class Surface {
  abstract tools(caller: Caller): Promise<Tool[]>;
  /** The action that a tool call stands for, or `undefined` if there is no such tool. */
  abstract resolve(tool: string, args: JsonObject, caller: Caller): Promise<ResolvedCall | undefined>;
}

/** The tools of both. A name that both have is the first's. */
export function joined(first: Surface, second: Surface): Surface {
  return {
    async tools(caller) {
      const own = await first.tools(caller);
      return [...own, ...(await second.tools(caller)).filter(({ name }) => !own.some((tool) => tool.name === name))];
    },
    resolve: async (...call) => (await first.resolve(...call)) ?? second.resolve(...call),
  };
}

export const confirmParam = { confirm: flag('True only after the user has approved a destructive action') };

/** The most cautious hints that are true of all the actions. */
export function annotationsFor(actions: readonly (Pick<Action, 'kind'> & Partial<Action>)[]): Tool['annotations'] {
  const readOnly = actions.every(({ kind }) => kind === 'read');
  return {
    readOnlyHint: readOnly,
    destructiveHint:
      !readOnly &&
      actions.some(
        ({ kind, delegates, params }) =>
          kind === 'destructive' || delegates === true || params?.overwrite !== undefined,
      ),
    idempotentHint: readOnly,
    openWorldHint: true,
  };
}

/** An action as a tool of its own, whose arguments are the action's parameters. */
export function ownTool(action: Action, settings: Settings): Tool {
  const confirmable = mayNeedConfirmation(action);
  return {
    name: toolName(action.tool, settings),
    description: action.description,
    inputSchema: schemaOf(action, settings, confirmable ? confirmParam : {}) as Tool['inputSchema'],
    annotations: annotationsFor([action]),
  };
}

export function ownToolCall(tool: string, action: Action, args: JsonObject): ResolvedCall {
  return { action, params: withoutConfirm(args), confirmed: asBoolean(args.confirm) === true, confirmAs: tool };
}

export function actionNameIn(args: JsonObject, advice: string): string {
  if (typeof args.action === 'string' && args.action.trim()) return args.action.trim();
  throw new ActionError('input', `action is required, as text. ${advice}`);
}

/** Unpacks `{action, params, confirm}`. Other keys beside those are a client's habit, and are ignored. */
export async function nestedCall(named: Action, args: JsonObject, catalog: Catalog): Promise<ResolvedCall> {
  const given = isBlank(args.params) ? {} : coerce(args.params, { type: 'object' }, 'params');
  if (!isObject(given)) throw new ActionError('input', "params must be an object of the action's parameters.");
  // The call then meets the rules for a write, and a tool that offers only reads cannot run it.
  const saves = named.savedBy && !isBlank(given.output_path ?? args.output_path);
  const action = saves ? await catalog.get(named.savedBy.id) : named;
  // Sent as text, they have passed the transport unseen.
  if (Object.keys(given).length > MAX_KEYS) throw new ActionError('input', `params has more than ${MAX_KEYS} keys.`);
  refuseMisplaced(args, given, action);
  if (args.each !== undefined)
    throw new ActionError('input', 'To run it for each item, call batch.run with params {action, params, each}.');
  const confirm = args.confirm ?? given.confirm;
  return { action, params: withoutConfirm(given), confirmed: confirm !== undefined && asBoolean(confirm) === true };
}

/** Ignoring these would read without any filter, use the default project, or write something other than was meant. */
function refuseMisplaced(args: JsonObject, given: JsonObject, { kind, params }: Action): void {
  const misplaced = Object.keys(args).filter(
    (key) =>
      key !== 'action' &&
      key !== 'params' &&
      Object.hasOwn(params, key) &&
      !(key in given) &&
      (kind !== 'read' || Object.keys(given).length === 0 || key === 'project_id'),
  );
  if (misplaced.length > 0) throw new ActionError('input', `Put ${misplaced.join(', ')} inside params, not beside it.`);
}

function withoutConfirm(args: JsonObject): JsonObject {
  if (!('confirm' in args)) return args;
  return Object.fromEntries(Object.entries(args).filter(([name]) => name !== 'confirm'));
}
