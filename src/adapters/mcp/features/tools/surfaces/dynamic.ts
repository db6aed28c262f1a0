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
import { EXECUTE_TOOL } from '../../../../../search/search-results.js';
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

const executeParams = {
  action: text('An id from gitlab_find_action, such as branch.list').required(),
  params: freeForm("The action's parameters; {} if none").required(),
  ...confirmParam,
};

/** Two tools: one finds an action, the other runs it. Listing them loads none of the catalog. */
export class DynamicSurface implements Surface {
  private readonly find: Action;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly settings: Settings,
  ) {
    this.find = findAction(catalog, policy);
  }

  async tools(caller: Caller): Promise<Tool[]> {
    // This list is a client's first request, so it does not wait for GitLab to tell the token's scopes.
    const onlyReads = this.policy.isKnownToOnlyRead(caller);
    const execute: Tool = {
      name: EXECUTE_TOOL,
      description: 'Run a GitLab action. Long actions report progress and can be cancelled.',
      inputSchema: inputSchema(executeParams, this.settings) as Tool['inputSchema'],
      annotations: annotationsFor([{ kind: onlyReads ? 'read' : 'destructive' }]),
    };
    const own = (await this.policy.offered(this.standalone()))
      .filter(({ kind }) => kind === 'read' || !onlyReads)
      .map((action) => ownTool(action, this.settings));
    return this.isExecuteExcluded() ? own : [...own, execute];
  }

  async resolve(tool: string, args: JsonObject): Promise<ResolvedCall | undefined> {
    if (tool === EXECUTE_TOOL && !this.isExecuteExcluded()) {
      return nestedCall(await this.catalog.get(actionNameIn(args, 'Find its id with gitlab_find_action.')), args);
    }
    const action = this.standalone().find((candidate) => candidate.tool === tool);
    return action && ownToolCall(action, args);
  }

  private standalone(): Action[] {
    return [this.find, ...this.catalog.provided.filter((action) => action.standalone)];
  }

  private isExecuteExcluded(): boolean {
    return this.settings.excludeTools.includes(EXECUTE_TOOL);
  }
}
