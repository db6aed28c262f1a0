import { GitLabApi } from '../../gitlab/api.js';
import { type Access, GitLab, type GitLabReply, type GitLabRequest } from '../../ports/gitlab.js';
import { quote } from '../../common/text.js';
import type { AllowedPlaces } from './allowed-places.js';
import { placesAffected } from './effects.js';
import { GraphqlGuard } from './graphql-guard.js';
import { ReplyFilter } from './reply-filter.js';
import { obstacleTo, pathAffected, placesOf, reachOfRequest } from './routes.js';

/**
 * GitLab for one call under `--allowed-projects`. It judges requests and replies, not actions, so workflows and a host
 * application's actions are confined too. A request that declares nothing, on a route that it does not know, is refused.
 */
export class ConfinedGitLab extends GitLab {
  private graphql?: GraphqlGuard;

  constructor(
    private readonly inner: GitLab,
    private readonly allowed: AllowedPlaces,
    private readonly note: (text: string) => void,
  ) {
    super();
  }

  async request(request: GitLabRequest, access: Access): Promise<GitLabReply<unknown>> {
    if (request.footprint?.graphql)
      return (this.graphql ??= new GraphqlGuard(this.inner, this.allowed, this.note)).request(request, access);
    const gitlab = new GitLabApi(this.inner, access, { retry: request.retry });
    await this.admit(request, gitlab);
    const reply = await this.inner.request(request, access);
    const reach = reachOfRequest(request);
    if (reach === 'open') return reply;

    const isMixed = reach === 'mixed';
    const filter = new ReplyFilter(this.allowed, gitlab, !isMixed);
    const isList = Array.isArray(reply.body);
    if (isMixed && !isList && !(await filter.admits(reply.body))) throw this.allowed.refusal('That is outside.');
    const body = await (isList ? filter.rows(reply.body as unknown[]) : filter.withoutOutside(reply.body));
    if (!filter.hasRemoved && !(isMixed && isList)) return { ...reply, body };

    const shortPages = isList ? ', so a page may be short or empty while more follow' : '';
    this.note(`${this.allowed.description} Whatever is from elsewhere is left out${shortPages}.`);
    return { ...reply, body, headers: { ...reply.headers, 'x-total': undefined, 'x-total-pages': undefined } };
  }

  async open(request: GitLabRequest, access: Access): Promise<GitLabReply<AsyncIterable<Uint8Array>>> {
    if (reachOfRequest(request) === 'mixed')
      throw this.allowed.refusal('A stream from across the instance cannot be checked.');
    await this.admit(request, new GitLabApi(this.inner, access, { retry: request.retry }));
    return this.inner.open(request, access);
  }

  private async admit(request: GitLabRequest, gitlab: GitLabApi): Promise<void> {
    const obstacle = obstacleTo(request);
    if (obstacle) throw this.allowed.refusal(obstacle);
    for (const [index, place] of placesOf(request).entries()) {
      const fullPath = await this.allowed.locate(place, gitlab);
      if (fullPath === undefined)
        throw this.allowed.refusal(`The ${place.kind} ${quote(place.id)} is outside, or has moved out.`);
      const affected = index === 0 ? pathAffected(request, fullPath) : undefined;
      if (affected !== undefined && !this.allowed.covers(affected))
        throw this.allowed.refusal(`This would change ${quote(affected)}, which is outside.`);
    }
    for (const place of await placesAffected(request, gitlab)) {
      if ((await this.allowed.locate(place, gitlab)) === undefined)
        throw this.allowed.refusal(`This would also change the project ${place.id}, which is outside.`);
    }
  }
}
