import type { Tool } from '@modelcontextprotocol/server';
import type { Action } from '../../../../../core/action/action.js';
import type { Caller } from '../../../../../core/common/caller.js';
import type { Catalog } from '../../../../../core/action/catalog.js';
import type { Params } from '../../../../../core/action/input/param.js';
import { freeForm, text } from '../../../../../core/action/input/params.js';
import { inputSchema } from '../../../../../core/action/input/schema.js';
import type { JsonObject } from '../../../../../core/common/json.js';
import type { Policy } from '../../../../../core/policy/policy.js';
import type { Settings } from '../../../../../core/common/settings.js';
import { findAction } from '../../../../../search/find-action.js';
import { FIND_TOOL, runningTools, toolName } from '../../../../../core/action/names.js';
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

/** One tool finds an action, one runs those that read, and one runs any. Listing them loads none of the catalog. */
export class DynamicSurface implements Surface {
  private readonly find: Action;
  private readonly findTool: string;
  private readonly running: ReturnType<typeof runningTools>;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly settings: Settings,
  ) {
    this.find = findAction(catalog, policy, settings);
    this.findTool = toolName(FIND_TOOL, settings);
    this.running = runningTools(settings);
  }

  async tools(caller: Caller): Promise<Tool[]> {
    // This list is a client's first request, so it does not wait for GitLab to tell the token's scopes. Nor does it use
    // those that a search has looked up since: a list must not change as a side effect.
    const onlyReads = this.policy.isSignedInToRead(caller);
    const own = (await this.policy.offered(this.standalone()))
      .filter(({ kind }) => kind === 'read' || !onlyReads)
      .map((action) => ownTool(action, this.settings));
    const { read, execute } = this.running;
    return [
      ...own,
      ...(read ? [this.describeRead(read)] : []),
      ...(execute ? [this.describeExecute(execute, onlyReads)] : []),
    ];
  }

  async resolve(tool: string, args: JsonObject): Promise<ResolvedCall | undefined> {
    const { read, execute } = this.running;
    if (tool === read || tool === execute) {
      const named = await this.catalog.get(actionNameIn(args, `Find its id with ${this.findTool}.`));
      const call = await nestedCall(named, args, this.catalog);
      return tool === read ? { ...call, onlyReads: `This tool only reads: run it with ${execute}.` } : call;
    }
    const action = this.standalone().find((candidate) => toolName(candidate.tool, this.settings) === tool);
    return action && ownToolCall(tool, action, args);
  }

  private standalone(): Action[] {
    return [this.find, ...this.catalog.provided.filter((action) => action.standalone)];
  }

  private describeRead(name: string): Tool {
    return {
      name,
      description: `Run ${this.settings.gitlabUrl ? 'a GitLab' : 'an'} action that only reads.`,
      inputSchema: inputSchema(this.callParams(), this.settings) as Tool['inputSchema'],
      annotations: annotationsFor([{ kind: 'read' }]),
    };
  }

  private describeExecute(name: string, onlyReads: boolean): Tool {
    return {
      name,
      description: `Run any ${this.settings.gitlabUrl ? 'GitLab ' : ''}action. Long actions report progress and can be cancelled.`,
      inputSchema: inputSchema({ ...this.callParams(), ...confirmParam }, this.settings) as Tool['inputSchema'],
      annotations: annotationsFor([{ kind: onlyReads ? 'read' : 'destructive' }]),
    };
  }

  private callParams(): Params {
    const { gitlabUrl, actions } = this.settings;
    return {
      action: text(`An id from ${this.findTool}${gitlabUrl && !actions ? ', such as branch.list' : ''}`).required(),
      params: freeForm("The action's parameters; {} if none").required(),
    };
  }
}
