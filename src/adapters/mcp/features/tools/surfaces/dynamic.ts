import type { Tool } from '@modelcontextprotocol/server';
import type { Action } from '../../../../../core/action/action.js';
import type { Caller } from '../../../../../core/common/caller.js';
import type { Catalog } from '../../../../../core/action/catalog.js';
import { freeForm, text } from '../../../../../core/action/input/params.js';
import { inputSchema } from '../../../../../core/action/input/schema.js';
import type { JsonObject } from '../../../../../core/common/json.js';
import type { Policy } from '../../../../../core/policy/policy.js';
import type { Settings } from '../../../../../core/common/settings.js';
import { findAction } from '../../../../../search/find-action.js';
import { EXECUTE_TOOL, FIND_TOOL, spellingsOf, toolName } from '../../../../../core/action/names.js';
import {
  type ResolvedCall,
  actionNameIn,
  annotationsFor,
  confirmParam,
  nestedCall,
  ownTool,
  ownToolCall,
  type Surface,
} from './surface.js';

/** Two tools: one finds an action, the other runs it. Listing them loads none of the catalog. */
export class DynamicSurface implements Surface {
  private readonly find: Action;
  private readonly findTool: string;
  /** Absent if it is excluded. */
  private readonly executeTool?: string;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly settings: Settings,
  ) {
    this.find = findAction(catalog, policy, settings);
    this.findTool = toolName(FIND_TOOL, settings);
    const isExcluded = spellingsOf(EXECUTE_TOOL, settings).some((name) => settings.excludeTools.includes(name));
    this.executeTool = isExcluded ? undefined : toolName(EXECUTE_TOOL, settings);
  }

  async tools(caller: Caller): Promise<Tool[]> {
    // This list is a client's first request, so it does not wait for GitLab to tell the token's scopes. Nor does it use
    // those that a search has looked up since: a list must not change as a side effect.
    const onlyReads = this.policy.isSignedInToRead(caller);
    const own = (await this.policy.offered(this.standalone()))
      .filter(({ kind }) => kind === 'read' || !onlyReads)
      .map((action) => ownTool(action, this.settings));
    return this.executeTool ? [...own, this.describeExecute(this.executeTool, onlyReads)] : own;
  }

  async resolve(tool: string, args: JsonObject): Promise<ResolvedCall | undefined> {
    if (tool === this.executeTool) {
      return nestedCall(
        await this.catalog.get(actionNameIn(args, `Find its id with ${this.findTool}.`)),
        args,
        this.catalog,
      );
    }
    const action = this.standalone().find((candidate) => toolName(candidate.tool, this.settings) === tool);
    return action && ownToolCall(tool, action, args);
  }

  private standalone(): Action[] {
    return [this.find, ...this.catalog.provided.filter((action) => action.standalone)];
  }

  private describeExecute(name: string, onlyReads: boolean): Tool {
    const { gitlabUrl, actions } = this.settings;
    const params = {
      action: text(`An id from ${this.findTool}${gitlabUrl && !actions ? ', such as branch.list' : ''}`).required(),
      params: freeForm("The action's parameters; {} if none").required(),
      ...confirmParam,
    };
    return {
      name,
      description: `Run ${gitlabUrl ? 'a GitLab' : 'an'} action. Long actions report progress and can be cancelled.`,
      inputSchema: inputSchema(params, this.settings) as Tool['inputSchema'],
      annotations: annotationsFor([{ kind: onlyReads ? 'read' : 'destructive' }]),
    };
  }
}
