import type { Tool } from '@modelcontextprotocol/server';
import type { Action } from '../../../../../core/action/action.js';
import type { Caller } from '../../../../../core/common/caller.js';
import { toolName } from '../../../../../core/action/names.js';
import type { Catalog } from '../../../../../core/action/catalog.js';
import { ActionError } from '../../../../../core/common/errors.js';
import { type Schema, withoutFreeForm } from '../../../../../core/action/input/schema.js';
import type { JsonObject } from '../../../../../core/common/json.js';
import type { Policy } from '../../../../../core/policy/policy.js';
import type { Settings } from '../../../../../core/common/settings.js';
import { type ResolvedCall, ownTool, ownToolCall, type Surface } from './surface.js';

/** One tool for each action. */
export class IndividualSurface implements Surface {
  private byTool?: Map<string, Action>;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly settings: Settings,
  ) {}

  async tools(caller: Caller): Promise<Tool[]> {
    const actions = await this.policy.offered([...(await this.actions()).values()], caller);
    return actions.map((action) => {
      const tool = ownTool(action, this.settings);
      return { ...tool, inputSchema: withoutFreeForm(tool.inputSchema as Schema) as Tool['inputSchema'] };
    });
  }

  async resolve(tool: string, args: JsonObject): Promise<ResolvedCall | undefined> {
    const action = (await this.actions()).get(tool);
    if (action?.savedBy && args.output_path) {
      const saving = toolName(action.savedBy.tool, this.settings);
      throw new ActionError('input', `${tool} only reads. To save the file to output_path, call ${saving}.`);
    }
    return action && ownToolCall(tool, action, args);
  }

  /** A few tools serve two ids that do the same thing. */
  private async actions(): Promise<Map<string, Action>> {
    return (this.byTool ??= new Map(
      (await this.catalog.listed()).map((action) => [toolName(action.tool, this.settings), action]),
    ));
  }
}
