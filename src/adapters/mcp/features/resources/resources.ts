import { unescape } from 'node:querystring';
import { ResourceNotFoundError, UriTemplate } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import type { Config } from '../../../../config/options.js';
import { CONFIG } from '../../../../config/tokens.js';
import { Catalog } from '../../../../core/action/catalog.js';
import { quote, shorten } from '../../../../core/common/text.js';
import { Policy } from '../../../../core/policy/policy.js';
import { Reads } from '../reads.js';
import { Surface } from '../tools/surfaces/surface.js';
import type { Resource, UriVariables } from './resource.js';

export interface ResourceMatch {
  readonly resource: Resource;
  readonly variables: UriVariables;
}

/** Several times the longest URL that GitLab takes. */
const MAX_URI_LENGTH = 32_768;

/** The resources of one server: the built-in ones, which load at first use, and those that others add. */
@Injectable()
export class Resources {
  private readonly added: Resource[] = [];
  private builtIn?: Promise<Resource[]>;

  constructor(
    private readonly reads: Reads,
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly surface: Surface,
    @Inject(CONFIG) private readonly config: Config,
  ) {}

  /** For another feature or an application. It replaces a built-in one with the same URI. */
  add(resource: Resource): void {
    if (this.added.some(({ uri }) => uri === resource.uri))
      throw new Error(`Two providers declare the resource "${resource.uri}".`);
    this.added.push(resource);
  }

  /** Those that are on. */
  async offered(): Promise<Resource[]> {
    const offered: Resource[] = [];
    for (const resource of await this.all()) if (await this.isOn(resource)) offered.push(resource);
    return offered;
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

  private async isOn({ action }: Resource): Promise<boolean> {
    return action === undefined || this.reads.isOn(action);
  }

  private async all(): Promise<Resource[]> {
    const builtIn = await (this.builtIn ??= this.load());
    return [...this.added, ...builtIn.filter(({ uri }) => !this.added.some((own) => own.uri === uri))];
  }

  private async load(): Promise<Resource[]> {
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
