import { hasStatus } from '../../common/errors.js';
import { isObject, type JsonObject, textAt } from '../../common/json.js';
import { quote } from '../../common/text.js';
import { GitLabApi } from '../../gitlab/api.js';
import type { PlaceKind } from '../../gitlab/footprint.js';
import { parseGlobalId } from '../../gitlab/graphql/global-id.js';
import { graphqlReplyOf } from '../../gitlab/graphql/reply.js';
import { queryRequest } from '../../gitlab/graphql/request.js';
import type { Access, GitLab, GitLabReply, GitLabRequest } from '../../ports/gitlab.js';
import type { AllowedPlaces } from './allowed-places.js';
import { NAMES_NO_PLACE, REACHES_BEYOND } from './routes.js';

const PLACES: Readonly<Record<string, PlaceKind>> = { Project: 'project', Group: 'group', Namespace: 'namespace' };

/** The types that GitLab finds by id alone: the root field that does, and the field that says where one is. */
const OWNERS: Readonly<Record<string, readonly [root: string, owner: string]>> = {
  WorkItem: ['workItem', 'namespace'],
  Vulnerability: ['vulnerability', 'project'],
};

/** Where a view can have an object say where it is from. */
const PLACED_BY = ['full_path', 'project.full_path', 'namespace.full_path', 'group.full_path'];

/**
 * GraphQL for one call under `--allowed-projects`. A global id does not tell where its object is. So one is sent only
 * if GitLab says where, or if this call has read it from a place inside.
 */
export class GraphqlGuard {
  private readonly idsInside = new Set<string>();

  constructor(
    private readonly inner: GitLab,
    private readonly allowed: AllowedPlaces,
    private readonly note: (text: string) => void,
  ) {}

  async request(request: GitLabRequest, access: Access): Promise<GitLabReply<unknown>> {
    const { reach, graphql: { paths = [], ids = [], searches = false } = {} } = request.footprint!;
    if (reach === 'instance') throw this.allowed.refusal(REACHES_BEYOND);
    const isNamed = paths.length + ids.length > 0;
    if (!isNamed && reach !== 'open' && (reach !== 'mixed' || searches || !request.reads))
      throw this.allowed.refusal(searches ? 'This would search every project.' : NAMES_NO_PLACE);
    // Unlike REST, GraphQL does not follow a path from before a move.
    const outside = paths.find((path) => !this.allowed.covers(path));
    if (outside !== undefined) throw this.allowed.refusal(`${quote(outside)} is outside.`);
    const gitlab = new GitLabApi(this.inner, access, { retry: request.retry });
    for (const id of ids) {
      if (this.idsInside.has(id) || (await this.isInside(id, gitlab))) continue;
      const { type = 'object', id: number = id } = parseGlobalId(id) ?? {};
      throw this.allowed.refusal(`The ${type} ${number} is outside, or is not known to be inside.`);
    }

    const reply = await this.inner.request(request, access);
    if (reach === 'open' || !isObject(reply.body) || !isObject(reply.body.data)) return reply;
    return { ...reply, body: { ...reply.body, data: this.withoutOutside(reply.body.data, reach !== 'mixed') } };
  }

  private async isInside(globalId: string, gitlab: GitLabApi): Promise<boolean> {
    const { type = '', id = '' } = parseGlobalId(globalId) ?? {};
    if (Object.hasOwn(PLACES, type)) {
      const found = await this.allowed.locate({ kind: PLACES[type]!, id }, gitlab).catch((error: unknown) => {
        if (!hasStatus(error, 403, 404)) throw error;
      });
      return found !== undefined;
    }
    if (!Object.hasOwn(OWNERS, type)) return false;
    const [root, owner] = OWNERS[type]!;
    const request = queryRequest([{ name: root, args: { id: globalId } }], `${owner} { fullPath }`);
    const fullPath = textAt(graphqlReplyOf(await gitlab.request(request)).data, `${root}.${owner}.fullPath`);
    return fullPath !== undefined && this.allowed.covers(fullPath);
  }

  /** Without the objects from outside. Until an object has said where it is from, `isPlaced` is false and no value shows. */
  private withoutOutside(value: unknown, isPlaced: boolean, name = ''): unknown {
    if (Array.isArray(value))
      return value.map((item) =>
        isPlaced || placeOf(item) ? this.withoutOutside(item, isPlaced, name) : this.leaveOut(),
      );
    if (!isObject(value)) {
      if (isPlaced && /^g?id$/.test(name) && parseGlobalId(value)) this.idsInside.add(value as string);
      return isPlaced || value === null ? value : this.leaveOut();
    }
    if (name === 'pageInfo') return value;
    const place = placeOf(value);
    if (place !== undefined && !this.allowed.covers(place)) return this.leaveOut();
    const kept: JsonObject = {};
    for (const [key, member] of Object.entries(value))
      kept[key] = this.withoutOutside(member, isPlaced || place !== undefined, key);
    // The total would count what is left out.
    if (Array.isArray(kept.nodes) && kept.nodes.includes(null)) delete kept.count;
    return kept;
  }

  private leaveOut(): null {
    this.note(`${this.allowed.description} Whatever is from elsewhere is left out, so a page may be short or empty.`);
    return null;
  }
}

function placeOf(object: unknown): string | undefined {
  const byReference = textAt(object, 'reference')?.match(/^(.+)[#!&]\d+$/)?.[1];
  return PLACED_BY.map((field) => textAt(object, field)).find((path) => path !== undefined) ?? byReference;
}
