import { Module } from '@nestjs/common';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import { Catalog } from '../../core/action/catalog.js';
import { Policy } from '../../core/policy/policy.js';
import { RoundServices } from './dialogue/round-dialogue.js';
import { Drain } from './drain.js';
import { CompletionsFeature } from './features/completions/completions.feature.js';
import { MCP_FEATURES, type McpFeature } from './features/feature.js';
import { PromptsFeature } from './features/prompts/prompts.feature.js';
import { Prompts } from './features/prompts/prompts.js';
import { Reads } from './features/reads.js';
import { ResourcesFeature } from './features/resources/resources.feature.js';
import { Resources } from './features/resources/resources.js';
import { SubscriptionsFeature } from './features/subscriptions/subscriptions.feature.js';
import { TaskEndings } from './features/tasks/task-endings.js';
import { TasksFeature } from './features/tasks/tasks.feature.js';
import { DynamicSurface } from './features/tools/surfaces/dynamic.js';
import { IndividualSurface } from './features/tools/surfaces/individual.js';
import { MetaSurface } from './features/tools/surfaces/meta.js';
import { Surface } from './features/tools/surfaces/surface.js';
import { ToolsFeature } from './features/tools/tools.feature.js';
import { ViewResource } from './features/views/view-resource.js';
import { ViewTools } from './features/views/view-tools.js';
import { GitLabMcpServer } from './gitlab-mcp-server.js';
import { Budget } from './load/budget.js';
import { McpServerFactory } from './server-factory.js';
import { Signer } from './signer.js';

/** Every transport serves all of these. */
const FEATURES = [
  ToolsFeature,
  TasksFeature,
  ResourcesFeature,
  SubscriptionsFeature,
  PromptsFeature,
  CompletionsFeature,
];

const SURFACES = { dynamic: DynamicSurface, meta: MetaSurface, individual: IndividualSurface };

/** The protocol, without a transport. */
@Module({
  providers: [
    ...FEATURES,
    { provide: MCP_FEATURES, inject: FEATURES, useFactory: (...features: McpFeature[]) => features },
    {
      provide: Surface,
      inject: [Catalog, Policy, CONFIG],
      useFactory: (catalog: Catalog, policy: Policy, config: Config) =>
        new SURFACES[config.toolSurface](catalog, policy, config),
    },
    Reads,
    Resources,
    Prompts,
    ViewTools,
    ViewResource,
    Signer,
    RoundServices,
    TaskEndings,
    Drain,
    Budget,
    McpServerFactory,
    GitLabMcpServer,
  ],
  exports: [McpServerFactory, GitLabMcpServer, Drain, Budget, Reads, Prompts, Resources],
})
export class McpModule {}
