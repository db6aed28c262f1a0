// What this server can do, as two resources. Neither reads anything of GitLab but the token's scopes.
import type { Config } from '../../../../config/options.js';
import { type Action, type Kind, metaToolOf } from '../../../../core/action/action.js';
import type { Catalog } from '../../../../core/action/catalog.js';
import { schemaOf } from '../../../../core/action/input/schema.js';
import { runningTools, toolName } from '../../../../core/action/names.js';
import type { Caller } from '../../../../core/common/caller.js';
import { ActionError } from '../../../../core/common/errors.js';
import { mayNeedConfirmation } from '../../../../core/policy/confirm.js';
import type { Policy } from '../../../../core/policy/policy.js';
import type { Surface } from '../tools/surfaces/surface.js';
import { JSON_TYPE, jsonPart, type Resource } from './resource.js';

export interface ManifestServices {
  readonly catalog: Catalog;
  readonly policy: Policy;
  readonly surface: Surface;
  readonly config: Config;
  readonly resources: () => Promise<Resource[]>;
}

/** The tool that runs an action, and its `action` argument if it takes one. */
interface ToolRoute {
  readonly kind: 'dynamic_action' | 'meta_action' | 'individual_tool';
  readonly tool: string;
  readonly action?: string;
}

const DETAIL = 'gitlab://tools/{id}';

export function manifestResources(services: ManifestServices): Resource[] {
  return [
    {
      uri: 'gitlab://tools',
      name: 'tool_manifest',
      description: 'The names of all actions, by domain and kind',
      mimeType: JSON_TYPE,
      read: async (_, { caller }) => ({ contents: [jsonPart(await manifestOf(services, caller))] }),
    },
    {
      uri: DETAIL,
      name: 'tool_detail',
      description: 'How to call an action or a tool, with its input schema',
      mimeType: JSON_TYPE,
      read: async ({ id }, { caller }) => ({ contents: [jsonPart(await detailOf(id!, services, caller))] }),
    },
  ];
}

/** Names only: with a line about each action, it would be larger than clients take. */
async function manifestOf(
  { catalog, policy, surface, config, resources }: ManifestServices,
  caller: Caller,
): Promise<object> {
  const offered = (await policy.offered(await catalog.listed(), caller)).filter((action) => routeOf(action, config));
  const actions: Record<string, Partial<Record<Kind, string[]>>> = {};
  for (const { domain, kind, name } of offered) ((actions[domain] ??= {})[kind] ??= []).push(name);
  const subscribable = (await resources()).filter((resource) => resource.subscribable);
  return {
    surface: config.toolSurface,
    tools: config.toolSurface === 'individual' ? undefined : (await surface.tools(caller)).map(({ name }) => name),
    detail: `An id is <domain>.<name>. ${DETAIL} has its tool and input schema.`,
    action_count: offered.length,
    actions,
    subscriptions: { subscribable_uri_templates: subscribable.map(({ uri }) => uri) },
  };
}

async function detailOf(
  id: string,
  { catalog, policy, surface, config }: ManifestServices,
  caller: Caller,
): Promise<object> {
  const isToolName = !id.includes('.') && config.toolSurface !== 'individual';
  const tool = isToolName && (await surface.tools(caller)).find(({ name }) => name === id);
  if (tool)
    return { id, kind: 'visible_tool', tool: id, description: tool.description, input_schema: tool.inputSchema };

  // The meta surface's own spelling is `<tool>.<action>`.
  const prefix = toolName('gitlab_', config);
  const action = await catalog.get(id.includes('.') && id.startsWith(prefix) ? id.slice(prefix.length) : id);
  const route = routeOf(action, config);
  const denial = await policy.denial(action, caller);
  if (denial || !route) throw new ActionError('input', denial ?? `No tool of this server runs ${action.id}.`);
  const schema = schemaOf(action, config);
  const confirm = route.kind === 'meta_action' ? 'params.confirm' : 'confirm';
  return {
    id: action.id,
    ...route,
    domain: action.domain,
    description: action.description,
    read_only: action.kind === 'read',
    destructive: action.kind === 'destructive',
    required_params: schema.required ?? [],
    call: {
      params: route.action ? 'In the argument params' : "The tool's own arguments",
      confirm: mayNeedConfirmation(action) ? confirm : undefined,
    },
    input_schema: schema,
  };
}

function routeOf(action: Action, config: Config): ToolRoute | undefined {
  const own: ToolRoute = { kind: 'individual_tool', tool: toolName(action.tool, config) };
  if (config.toolSurface === 'individual') return own;
  if (config.toolSurface === 'meta')
    return action.standalone
      ? own
      : { kind: 'meta_action', tool: toolName(metaToolOf(action), config), action: action.name };
  const { read, execute } = runningTools(config);
  const tool = (action.kind === 'read' && read) || execute;
  return tool ? { kind: 'dynamic_action', tool, action: action.id } : undefined;
}
