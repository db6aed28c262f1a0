import type { Tool } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../../config/options.js';
import { CONFIG, VIEW_ACTIONS } from '../../../../config/tokens.js';
import type { Action } from '../../../../core/action/action.js';
import { type ActionsImport, Catalog } from '../../../../core/action/catalog.js';
import { isBlank } from '../../../../core/action/input/coerce.js';
import type { Params } from '../../../../core/action/input/param.js';
import { choice, commaList, freeForm, integer, text } from '../../../../core/action/input/params.js';
import { inputSchema } from '../../../../core/action/input/schema.js';
import { isToolExcluded, runningTools, toolName, VIEW_TOOLS } from '../../../../core/action/names.js';
import type { Caller } from '../../../../core/common/caller.js';
import { ActionError } from '../../../../core/common/errors.js';
import type { JsonObject } from '../../../../core/common/json.js';
import { quote } from '../../../../core/common/text.js';
import { Policy } from '../../../../core/policy/policy.js';
import {
  actionNameIn,
  annotationsFor,
  confirmParam,
  nestedCall,
  type ResolvedCall,
  type Surface,
} from '../tools/surfaces/surface.js';
import { VIEW_READS, VIEW_WRITES, type ViewContext, type ViewKind, type ViewWrite } from './contract.js';

export const VIEW_URI = 'ui://gitlab/view';

const KINDS: readonly ViewKind[] = ['pipeline', 'insights', 'dashboard'];
const READS = Object.values(VIEW_READS);

const SHOW_DESCRIPTION =
  'Show the user a picture, and get its facts as text. pipeline: live stages and jobs, by default of the newest. ' +
  'insights: charts of CI health. dashboard: a table of open merge requests.';

/** Only for the schema: the action behind each view checks its own input. */
const showParams = (kinds: readonly ViewKind[]): Params => ({
  view: choice(kinds).required(),
  project_id: text('Project id or path, or the URL of a pipeline, job or merge request'),
  pipeline_id: integer(),
  merge_request_iid: integer('Its head pipeline'),
  ref: text('A branch or tag'),
  last: integer('insights: how many pipelines'),
  group_id: text('dashboard: in place of a project'),
  labels: commaList('dashboard'),
  author_username: text('dashboard'),
  reviewer_username: text('dashboard'),
  limit: integer('dashboard'),
});

/**
 * The tools of a client that shows MCP Apps, beside those of any surface: one for the model, and two for the view.
 * Its reads have a tool of their own, so that a host which asks before a write does not ask at each poll.
 */
@Injectable()
export class ViewTools implements Surface {
  private readonly names: { show: string; read: string; write: string };

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    @Inject(CONFIG) private readonly config: Config,
    @Inject(VIEW_ACTIONS) private readonly loadActions: ActionsImport,
  ) {
    const { show, read, write } = VIEW_TOOLS;
    this.names = { show: toolName(show, config), read: toolName(read, config), write: toolName(write, config) };
  }

  /** Whoever excludes the execute tool wants no action run, so these must not be a way round. */
  get isOn(): boolean {
    const { config } = this;
    const isExcluded = this.isExcluded('show') || this.isExcluded('read');
    return !!config.gitlabUrl && !isExcluded && (config.toolSurface !== 'dynamic' || !!runningTools(config).execute);
  }

  async tools(caller: Caller): Promise<Tool[]> {
    if (!this.isOn) return [];
    const { actions, excludeTools } = this.config;
    const all = [...READS, ...this.writes];
    // Like the default surface, this list waits neither for GitLab nor, unless some actions are off, for the catalog.
    const on = actions || excludeTools.length > 0 ? await this.offered(all) : all;
    const kinds = KINDS.filter((kind) => on.includes(VIEW_READS[kind]));
    if (kinds.length === 0) return [];
    const show: Tool = {
      name: this.names.show,
      description: SHOW_DESCRIPTION,
      inputSchema: inputSchema(showParams(kinds), this.config) as Tool['inputSchema'],
      annotations: annotationsFor([{ kind: 'read' }]),
      _meta: { ui: { resourceUri: VIEW_URI } },
    };
    const writes = this.policy.isSignedInToRead(caller) ? [] : VIEW_WRITES.filter((id) => on.includes(id));
    const reads = READS.filter((id) => on.includes(id));
    return [show, this.describe('read', reads), ...(writes.length > 0 ? [this.describe('write', writes)] : [])];
  }

  async resolve(tool: string, args: JsonObject, caller: Caller): Promise<ResolvedCall | undefined> {
    if (!this.isOn) return undefined;
    if (tool === this.names.show) return this.resolveShow(args, caller);
    const ids = tool === this.names.read ? READS : tool === this.names.write ? this.writes : undefined;
    if (!ids?.length) return undefined;
    const id = oneOf(ids, 'action', actionNameIn(args, `It is one of ${ids.join(', ')}.`));
    return { ...(await nestedCall(await this.get(id), args, this.catalog)), confirmAs: id };
  }

  private get writes(): readonly ViewWrite[] {
    return this.isExcluded('write') ? [] : VIEW_WRITES;
  }

  private isExcluded(tool: keyof typeof VIEW_TOOLS): boolean {
    return isToolExcluded(VIEW_TOOLS[tool], this.config);
  }

  private async resolveShow({ view, ...params }: JsonObject, caller: Caller): Promise<ResolvedCall> {
    const kind = oneOf(KINDS, 'view', isBlank(view) ? 'pipeline' : view);
    // In safe mode a button would only ever give a preview.
    const wanted = kind === 'pipeline' ? [VIEW_READS.diagnosis, ...(this.config.safeMode ? [] : this.writes)] : [];
    const context: ViewContext = {
      kind,
      tools: { read: this.names.read, write: this.names.write },
      allowed: await this.offered(wanted, caller),
      gitlab_url: this.config.gitlabUrl,
    };
    // A form sends every field, also those of the other views.
    const given = Object.fromEntries(Object.entries(params).filter(([, value]) => !isBlank(value)));
    return { action: await this.get(VIEW_READS[kind]), params: given, besideData: { view: context } };
  }

  private describe(kind: 'read' | 'write', ids: readonly string[]): Tool {
    const params = { action: choice(ids).required(), params: freeForm().required() };
    const schema = inputSchema(kind === 'read' ? params : { ...params, ...confirmParam }, this.config);
    return {
      name: this.names[kind],
      description: `Only for the view of ${this.names.show}: its ${kind === 'read' ? 'updates' : 'buttons'}.`,
      inputSchema: schema as Tool['inputSchema'],
      annotations: annotationsFor([{ kind }]),
      _meta: { ui: { visibility: ['app'] } },
    };
  }

  private async offered(ids: readonly string[], caller?: Caller): Promise<string[]> {
    const actions: Action[] = [];
    for (const id of ids) actions.push(...[await this.find(id)].filter((action) => action !== undefined));
    return (await this.policy.offered(actions, caller)).map(({ id }) => id);
  }

  private async get(id: string): Promise<Action> {
    const action = await this.find(id);
    if (!action) throw new ActionError('refused', `This server does not offer what ${id} needs (--actions).`);
    return action;
  }

  /** `--actions` cannot name one of the view's own, so it is there when those are whose work it does. */
  private async find(id: string): Promise<Action | undefined> {
    const own = (await this.loadActions()).default.find((action) => action.id === id);
    if (!own) return this.catalog.findListed(id);
    for (const used of own.uses ?? []) if (!(await this.catalog.findListed(used))) return undefined;
    return own;
  }
}

function oneOf<Name extends string>(names: readonly Name[], param: string, given: unknown): Name {
  const name = names.find((each) => typeof given === 'string' && each === given.trim().toLowerCase());
  if (!name) throw new ActionError('input', `${param} must be one of ${names.join(', ')}, not ${quote(given)}.`);
  return name;
}
