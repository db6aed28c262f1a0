import { unescape } from 'node:querystring';
import { ResourceNotFoundError, UriTemplate } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../../config/options.js';
import { CONFIG } from '../../../../config/tokens.js';
import { Catalog } from '../../../../core/action/catalog.js';
import { quote, shorten } from '../../../../core/common/text.js';
import { Policy } from '../../../../core/policy/policy.js';
import { Reads } from '../reads.js';
import { Registry } from '../registry.js';
import { Surface } from '../tools/surfaces/surface.js';
import type { Resource, UriVariables } from './resource.js';

export interface ResourceMatch {
  readonly resource: Resource;
  readonly variables: UriVariables;
}

/** Several times the longest URL that GitLab takes. */
const MAX_URI_LENGTH = 32_768;

@Injectable()
export class Resources extends Registry<Resource> {
  constructor(
    private readonly reads: Reads,
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly surface: Surface,
    @Inject(CONFIG) private readonly config: Config,
  ) {
    super();
  }

  override add(resource: Resource): void {
    if (this.added.some(({ uri }) => uri === resource.uri))
      throw new Error(`Two providers declare the resource "${resource.uri}".`);
    super.add(resource);
  }

  /** The resource that a URI names, among those that `isVisible`. Throws `ResourceNotFoundError`. */
  async match(uri: string, isVisible: (resource: Resource) => boolean = () => true): Promise<ResourceMatch> {
    const all = uri.length > MAX_URI_LENGTH ? [] : await this.all();
    const exact = all.filter((resource) => !isTemplate(resource) && resource.uri === uri);
    for (const resource of [...exact, ...all.filter(isTemplate)]) {
      const variables = new UriTemplate(resource.uri).match(uri) as UriVariables | null;
      if (variables && isVisible(resource) && (await this.isOn(resource)))
        return { resource, variables: decoded(variables) };
    }
    const advice = 'resources/templates/list has the forms. Write a slash in a project, group or ref as %2F.';
    throw new ResourceNotFoundError(shorten(uri, MAX_URI_LENGTH), `No resource is at ${quote(uri)}. ${advice}`);
  }

  protected keyOf({ uri }: Resource): string {
    return uri;
  }

  protected async isOn({ action }: Resource): Promise<boolean> {
    return action === undefined || this.reads.isOn(action);
  }

  protected async loadBuiltIn(): Promise<Resource[]> {
    const { reads, catalog, policy, surface, config } = this;
    if (!config.gitlabUrl) return [];
    const { builtInResources } = await import('./built-in.js');
    return builtInResources({ reads, catalog, policy, surface, config, resources: () => this.offered() });
  }
}

export function isTemplate({ uri }: Resource): boolean {
  return UriTemplate.isTemplate(uri);
}

function decoded(variables: UriVariables): UriVariables {
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, unescape(value)]));
}

export function variablesOf(uri: string): string[] {
  return new UriTemplate(uri).variableNames;
}
