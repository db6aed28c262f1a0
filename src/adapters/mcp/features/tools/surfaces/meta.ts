import type { Tool } from '@modelcontextprotocol/server';
import { type Action, metaToolOf } from '../../../../../core/action/action.js';
import type { Caller } from '../../../../../core/common/caller.js';
import { toolName } from '../../../../../core/action/names.js';
import type { Catalog } from '../../../../../core/action/catalog.js';
import { ActionError } from '../../../../../core/common/errors.js';
import { choice, freeForm } from '../../../../../core/action/input/params.js';
import { inputSchema, schemaOf } from '../../../../../core/action/input/schema.js';
import { groupBy } from '../../../../../core/common/group-by.js';
import type { JsonObject } from '../../../../../core/common/json.js';
import type { Policy } from '../../../../../core/policy/policy.js';
import type { Settings } from '../../../../../core/common/settings.js';
import { didYouMeanToRun, quote } from '../../../../../core/common/text.js';
import {
  type ResolvedCall,
  actionNameIn,
  annotationsFor,
  nestedCall,
  ownTool,
  ownToolCall,
  type Surface,
} from './surface.js';

/** One tool for each domain, with the action as an argument. */
export class MetaSurface implements Surface {
  private byTool?: Map<string, Action[]>;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly settings: Settings,
  ) {}

  async tools(caller: Caller): Promise<Tool[]> {
    const tools: Tool[] = [];
    for (const [name, all] of await this.groups()) {
      const actions = await this.policy.offered(all, caller);
      if (actions[0])
        tools.push(actions[0].standalone ? ownTool(actions[0], this.settings) : this.domainTool(name, actions));
    }
    return tools;
  }

  async resolve(tool: string, args: JsonObject): Promise<ResolvedCall | undefined> {
    const actions = (await this.groups()).get(tool);
    if (!actions?.[0]) return undefined;
    if (actions[0].standalone) return ownToolCall(tool, actions[0], args);

    const advice = `The description of ${tool} lists its actions.`;
    const wanted = actionNameIn(args, advice).toLowerCase();
    const action = actions.find(({ name, id }) => name === wanted || id === wanted);
    if (action) return { ...(await nestedCall(action, args, this.catalog)), confirmAs: `${tool}/${action.name}` };
    const names = actions.map(({ name }) => name);
    const hint = didYouMeanToRun(wanted, names) || ` ${advice}`;
    throw new ActionError('input', `Unknown action ${quote(wanted)}.${hint}`);
  }

  private domainTool(name: string, actions: Action[]): Tool {
    const params = {
      action: choice(actions.map((action) => action.name)).required(),
      params: freeForm(
        "The action's parameters. A destructive action (!) also needs confirm: true, once the user has approved it",
      ),
    };
    return {
      name,
      description: [
        'Actions, with their parameters (* required):',
        ...actions.map((action) => this.summary(action)),
      ].join('\n'),
      inputSchema: inputSchema(params, this.settings) as Tool['inputSchema'],
      annotations: annotationsFor(actions),
    };
  }

  private summary(action: Action): string {
    const { properties = {}, required = [] } = schemaOf(action, this.settings);
    const names = Object.keys(properties).map((name) => (required.includes(name) ? `${name}*` : name));
    return `${action.name}${action.kind === 'destructive' ? '!' : ''}(${names.join(', ')}): ${action.description}`;
  }

  private async groups(): Promise<Map<string, Action[]>> {
    const toolOf = (action: Action): string => toolName(metaToolOf(action), this.settings);
    return (this.byTool ??= groupBy(await this.catalog.listed(), toolOf));
  }
}
